"""As much of torch and PyTorch Geometric as the tests use, with the traits that trip a reader up."""

import numpy as np


class Tensor:
    requires_grad = False
    layout = "torch.strided"

    def __init__(self, array, **traits):
        self._array = np.asarray(array)
        self.shape, self.ndim, self.dtype = self._array.shape, self._array.ndim, self._array.dtype
        vars(self).update(traits)

    def _like(self, array, **traits):
        kept = {name: getattr(self, name) for name in ("requires_grad", "layout")}
        return Tensor(array, **kept | traits)

    # As in torch, a tensor hashes by its identity, whatever its value.
    __hash__ = object.__hash__

    def __eq__(self, other):
        return Tensor(self._array == getattr(other, "_array", other))

    def __bool__(self):
        return bool(self._array)

    def __len__(self):
        return len(self._array)

    def __getitem__(self, key):
        return self._like(self._array[getattr(key, "_array", key)])

    def __array__(self, dtype=None, copy=None):
        return np.asarray(self.numpy(), dtype)

    def numpy(self):
        if self.requires_grad or self.layout != "torch.strided" or self.dtype == np.float16:
            raise RuntimeError("this tensor has no form in NumPy")
        return self._array

    @property
    def T(self):
        return self._like(self._array.T)

    def detach(self):
        return self._like(self._array, requires_grad=False)

    def cpu(self):
        return self

    def is_floating_point(self):
        return self.dtype.kind == "f"

    def element_size(self):
        return self.dtype.itemsize

    def float(self):
        return self._like(self._array.astype(np.float32))

    def bfloat16(self):
        return self._like(self._array.astype(np.float16))

    def to_dense(self):
        return self._like(self._array, layout="torch.strided")

    def to_sparse_coo(self):
        return self._like(self._array, layout="torch.sparse_coo")

    def to_sparse_csr(self):
        return self._like(self._array, layout="torch.sparse_csr")

    def coalesce(self):
        ends = np.nonzero(self._array)
        indices, values = Tensor(ends), Tensor(self._array[ends], requires_grad=self.requires_grad)
        return self._like(self._array, indices=lambda: indices, values=lambda: values)


def tensor(values, requires_grad=False):
    return Tensor(values, requires_grad=requires_grad)


def sparse_coo_tensor(ends, values, shape):
    dense = np.zeros(shape)
    np.add.at(dense, tuple(ends.numpy()), values.detach().numpy())
    return values._like(dense, layout="torch.sparse_coo")


class Data:
    edge_weight = None

    def __init__(self, x=None, edge_index=None, num_nodes=None, **attributes):
        self.edge_index, self.num_nodes = edge_index, num_nodes or len(x)
        vars(self).update(attributes)

    def __call__(self):
        return iter(vars(self).items())


class HeteroData:
    edge_types = ()
