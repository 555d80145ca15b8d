//! Finds what a sample shows beyond a smooth response: slips, two regimes, groups, drift and a late shift.
//!
//! Each has a quick sign, mostly in the residuals of the present fit, so a clean table is fitted once.
//! Where there is a sign, the process is fitted again with the change, which is kept if it then
//! predicts left-out runs clearly better. All this happens anew in every fold.

mod odd;
mod regimes;
mod shift;
mod signs;
mod slips;

use super::part::{Check, Job, Part};
use super::{Process, Reading, Suspect, Terms, UpperRegime};
use crate::Result;
use crate::dataset::Sample;
use itertools::Itertools;

/// The least gain in the log density of left-out runs for which a group, a drift or two regimes are kept.
const LEAST_GAIN: f64 = 3.0;
/// Each round adds one finding.
const MOST_ROUNDS: usize = 8;

/// What a fit takes in.
#[derive(Clone, Default)]
struct Structure {
    suspects: Vec<Suspect>,
    terms: Terms,
    /// The response above which a run is of the upper regime.
    split: Option<f64>,
    /// The last runs, if they have shifted. They are not taken for slips.
    shifted: Vec<usize>,
}

impl Structure {
    fn with(&self, suspects: &[Suspect]) -> Self {
        Self {
            suspects: [&self.suspects, suspects].concat(),
            ..self.clone()
        }
    }

    /// With these runs set aside until they are judged.
    fn trying(&self, runs: &[usize]) -> Self {
        self.with(&runs.iter().map(|&run| slips::on_trial(run)).collect_vec())
    }
}

/// A change to the structure that the runs hint at.
#[derive(Clone, PartialEq)]
enum Lead {
    /// These runs may be slips.
    Odd(Vec<usize>),
    Split(f64),
    Group(usize),
    Drift,
    /// These last runs may have shifted.
    Shift(Vec<usize>),
}

struct Attempt {
    structure: Structure,
    process: Process,
    /// `None` for a table that is too large.
    check: Option<Check>,
}

pub(super) fn discover(sample: &Sample, job: Job) -> Result<Process> {
    let search = Search { sample, job };
    let mut tried = Vec::new();
    let mut best = search.first(&mut tried)?;
    for _ in 0..MOST_ROUNDS {
        let leads = search.leads(&best)?.into_iter();
        let mut found = None;
        for lead in leads.filter(|lead| !tried.contains(lead)).collect_vec() {
            found = search.follow(&best, &lead)?;
            tried.push(lead);
            if found.is_some() {
                break;
            }
        }
        let Some(better) = found else { break };
        // A slip may have hidden what was tried before it was found.
        if better.structure.suspects.len() > best.structure.suspects.len() {
            tried.retain(|lead| matches!(lead, Lead::Odd(_)));
        }
        best = better;
    }
    Ok(best.process)
}

struct Search<'a> {
    sample: &'a Sample,
    job: Job<'a>,
}

impl Search<'_> {
    /// What the user stated and what the design demands, without any far runs that prove to be slips.
    fn first(&self, tried: &mut Vec<Lead>) -> Result<Attempt> {
        let circumstances = &self.sample.circumstances;
        let plain = Structure {
            terms: Terms::given(circumstances),
            ..Structure::default()
        };
        let far = odd::far_runs(self.sample);
        if !far.is_empty() {
            if let Some(attempt) = self.without_slips(&plain, &far)? {
                return Ok(attempt);
            }
            tried.push(Lead::Odd(far));
        }
        self.attempt(plain)
    }

    /// In the order in which they are followed. A run at a jump looks like a slip, so slips come last.
    fn leads(&self, attempt: &Attempt) -> Result<Vec<Lead>> {
        let Some(Check { residuals, .. }) = &attempt.check else {
            return Ok(Vec::new());
        };
        let Structure { terms, split, .. } = attempt.structure;
        let circumstances = &self.sample.circumstances;
        let mut leads = Vec::new();
        if attempt.structure.shifted.is_empty() {
            leads.extend(shift::sign(&attempt.process, self.sample)?.map(Lead::Shift));
        }
        if split.is_none() {
            leads.extend(regimes::split(&attempt.process.trusted(self.sample)).map(Lead::Split));
        }
        let order = circumstances.order.as_ref().filter(|_| !terms.drifts);
        if order.is_some_and(|order| signs::shows_drift(order, self.sample, residuals)) {
            leads.push(Lead::Drift);
        }
        if attempt.process.grouping(self.sample).is_none() {
            let likeliest = signs::likeliest_grouping(&circumstances.groupings, residuals);
            leads.extend(
                likeliest
                    .filter(|&at| Some(at) != terms.grouping)
                    .map(Lead::Group),
            );
        }
        let room = odd::most(self.sample).saturating_sub(attempt.structure.suspects.len());
        let mut odd = odd::by_residual(self.sample, residuals, room);
        odd.retain(|run| !attempt.structure.shifted.contains(run));
        leads.extend((!odd.is_empty()).then_some(Lead::Odd(odd)));
        Ok(leads)
    }

    /// The fit with the change, if the runs bear it out.
    fn follow(&self, present: &Attempt, lead: &Lead) -> Result<Option<Attempt>> {
        let mut structure = present.structure.clone();
        match *lead {
            Lead::Odd(ref runs) => return self.without_slips(&structure, runs),
            Lead::Group(at) => structure.terms.grouping = Some(at),
            Lead::Drift => structure.terms.drifts = true,
            Lead::Shift(ref runs) => return self.with_shift(structure, runs),
            Lead::Split(value) => structure.split = Some(value),
        }
        let changed = self.attempt(structure)?;
        let checks = changed.check.as_ref().zip(present.check.as_ref());
        let is_better =
            checks.is_some_and(|(new, old)| new.log_density - old.log_density > LEAST_GAIN);
        Ok(is_better.then_some(changed))
    }

    /// The fit with a drift, if a fit without the `latest` runs shows that they have shifted.
    fn with_shift(&self, mut structure: Structure, latest: &[usize]) -> Result<Option<Attempt>> {
        let on_trial = structure.trying(latest);
        if !self.can_fit(&on_trial)
            || !shift::is_borne_out(&self.attempt(on_trial)?.process, self.sample, latest)?
        {
            return Ok(None);
        }
        structure.terms.drifts = true;
        structure.shifted = latest.to_vec();
        self.attempt(structure).map(Some)
    }

    /// Judges the `odd` runs by a fit without them. `None` if all are borne out.
    fn without_slips(&self, structure: &Structure, odd: &[usize]) -> Result<Option<Attempt>> {
        let on_trial = structure.trying(odd);
        if !self.can_fit(&on_trial) {
            return Ok(None);
        }
        let mut attempt = self.attempt(on_trial)?;
        let suspects = slips::judge(&attempt.process, self.sample, odd)?;
        if suspects.is_empty() {
            return Ok(None);
        }
        if suspects.len() < odd.len() {
            return self.attempt(structure.with(&suspects)).map(Some);
        }
        attempt.structure = structure.with(&suspects);
        attempt
            .process
            .suspects
            .clone_from(&attempt.structure.suspects);
        Ok(Some(attempt))
    }

    /// Whether each regime keeps enough runs that differ.
    fn can_fit(&self, structure: &Structure) -> bool {
        let aside = structure
            .suspects
            .iter()
            .map(|suspect| suspect.run)
            .collect_vec();
        let trusted = self.sample.without(&aside);
        let sides = [false, true].map(|is_upper| {
            let is_in = |&y: &f64| structure.split.is_none_or(|split| (y > split) == is_upper);
            trusted.subset(&trusted.y.iter().positions(is_in).collect_vec())
        });
        sides.iter().all(regimes::is_learnable)
    }

    fn attempt(&self, structure: Structure) -> Result<Attempt> {
        let sample = self.sample;
        let aside = structure
            .suspects
            .iter()
            .map(|suspect| suspect.run)
            .sorted()
            .collect_vec();
        let reading = Reading::learn(&sample.without(&aside), structure.terms);
        let view = reading.view(sample);
        let job = Job {
            ranges: &odd::ranges_without(sample, &aside, self.job.ranges),
            ..self.job
        };
        let is_upper = |run: usize| structure.split.is_some_and(|split| sample.y[run] > split);
        let part = |of_upper: bool| {
            let is_unseen = |run: &usize| is_upper(*run) != of_upper || aside.contains(run);
            Part::fit(&view, (0..sample.len()).filter(is_unseen).collect(), job)
        };
        let upper = match structure.split {
            Some(_) => Some(UpperRegime {
                part: part(true)?,
                gate: Part::fit(&view.of_sides(is_upper), aside.clone(), job)?,
            }),
            None => None,
        };
        let process = Process {
            reading,
            main: part(false)?,
            upper,
            suspects: structure.suspects.clone(),
        };
        let is_measured = view.sample.exact_runs().next().is_some();
        Ok(Attempt {
            check: if is_measured {
                process.check(sample)?
            } else {
                None
            },
            structure,
            process,
        })
    }
}
