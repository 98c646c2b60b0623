//! The npz format: a zip archive of npy files.

use std::io::{Cursor, Read};
use std::sync::Arc;

use zip::ZipArchive;

use super::array::Array;
use crate::columns::find_name;
use crate::error::{Cause, guarded, malformed};
use crate::known::is_in;
use crate::text::listed;
use crate::unpack::check_unpacked;

pub(crate) type Zip = ZipArchive<Cursor<Arc<[u8]>>>;

/// Opens a zip archive, unless it says that it unpacks to too much.
pub(crate) fn open_zip(bytes: Arc<[u8]>) -> Result<Zip, Cause> {
    let stored = bytes.len() as u64;
    let zip = guarded(|| ZipArchive::new(Cursor::new(bytes)))?;
    let sizes = (0..zip.len()).filter_map(|at| Some(zip.by_index_data(at).ok()?.size()));
    check_unpacked(sizes.fold(0, u64::saturating_add), stored).map(|()| zip)
}

pub(crate) struct Archive {
    zip: Zip,
    pub names: Vec<String>,
}

impl Archive {
    pub fn new(zip: Zip) -> Result<Self, Cause> {
        let members = zip.file_names().flatten();
        let names =
            Vec::from_iter(members.filter_map(|name| Some(name.strip_suffix(".npy")?.into())));
        if names.is_empty() {
            let format = "a zip archive, or a spreadsheet other than .xlsx";
            return Err(Cause::OtherFormat { format, remedy: "unpack it, or save it as .xlsx" });
        }
        Ok(Self { zip, names })
    }

    pub fn has(&self, name: &str) -> bool {
        self.names.iter().any(|own| own == name)
    }

    pub fn array(&self, name: &str) -> Result<Array, Cause> {
        let name = &self.names[find_name(&self.names, name, "array")?];
        let mut zip = self.zip.clone();
        let member = guarded(|| zip.by_name(&format!("{name}.npy")))?;
        // One byte more is enough to notice a member that is longer than it says.
        let size = member.size().saturating_add(1);
        Array::read(member.take(size))
    }

    /// The only array, or else the one that has one of these `names`.
    pub fn array_among(&self, names: &str) -> Result<Array, Cause> {
        let is_wanted = |name: &&String| self.names.len() == 1 || is_in(names, name);
        match Vec::from_iter(self.names.iter().filter(is_wanted))[..] {
            [name] => self.array(name),
            _ => Err(malformed!(
                "cannot tell which of the arrays {} is meant; add #NAME to the file's name",
                listed(&self.names)
            )),
        }
    }
}
