//! Our lead over the best peer of each case. A case is a set, an amount of labels, and a draw.

use anyhow::Result;

use super::rivals::{self, Rivals};
use super::set::{APART, Set, WITH_FEATURES};
use super::{BUDGETS, Study, mean};

pub fn run(study: &mut Study) -> Result<()> {
    let (mut rivals, mut leads) = (Rivals::start()?, Vec::new());
    println!("{:16} {:11} {:>5} {:>6}  best peers", "set", "known", "ours", "lead");
    for name in WITH_FEATURES {
        let (set, mut own) = (Set::read(study.data, name)?, Vec::new());
        for (budget, training) in BUDGETS {
            let mut trial = |trial| {
                let known = set.draw(training, trial, study.seed)?;
                Ok((set.ours(&known)?, rivals.best(&set, &known, &rivals::ALL)?))
            };
            let trials: Vec<_> = (0..study.trials).map(&mut trial).collect::<Result<_>>()?;
            let (ours, best) =
                (mean(trials.iter().map(|it| it.0)), mean(trials.iter().map(|it| it.1.0)));
            let names = Vec::from_iter(trials.iter().map(|it| &*it.1.1)).join(", ");
            println!("{name:16} {budget:11} {ours:5.1} {:+6.1}  {names}", ours - best);
            own.push(ours - best);
        }
        leads.push(own);
    }
    for (group, leads) in [("All sets", &leads[..]), ("The last five", &leads[APART..])] {
        let mut cases = leads.concat();
        cases.sort_by(f64::total_cmp);
        let (lead, median) =
            (mean(cases.clone()), cases[(cases.len() - 1) / 2].midpoint(cases[cases.len() / 2]));
        study.targets.check(&format!("{group}: mean lead {lead:.2}, at least 3.5"), lead >= 3.5);
        study
            .targets
            .check(&format!("{group}: median lead {median:.2}, at least 2"), median >= 2.0);
    }
    let by_set = WITH_FEATURES.into_iter().zip(leads.into_iter().map(mean));
    let (name, lead) = by_set.min_by(|a, b| a.1.total_cmp(&b.1)).expect("there are sets");
    study.targets.check(&format!("The worst set, {name}, {lead:+.2}, at least -1.5"), lead >= -1.5);
    Ok(())
}
