//! The flags of each task, made from the options that the library declares.
//!
//! An option's flag is its key with dashes, and a switch that is on by default is `--no-KEY`.
//! [`SPELLINGS`] has the exceptions.

use clap::builder::PossibleValuesParser;
use clap::{Arg, ArgAction, ArgMatches, Command};
use filmfit::spec::{Declared, Form, Task};
use filmfit::{Result, Spec};

/// A flag that is not spelled as its option is.
struct Spelling {
    key: &'static str,
    long: &'static str,
    short: Option<char>,
    /// The flag's words for the option's values.
    values: &'static [Renamed],
}

struct Renamed {
    typed: &'static str,
    value: &'static str,
}

const fn spelled(key: &'static str, long: &'static str, short: Option<char>) -> Spelling {
    Spelling {
        key,
        long,
        short,
        values: &[],
    }
}

const SPELLINGS: [Spelling; 6] = [
    spelled("factors", "factor", Some('x')),
    spelled("responses", "response", Some('y')),
    spelled("goals", "goal", None),
    spelled("ranges", "range", None),
    spelled("output", "output", Some('o')),
    Spelling {
        values: &[
            Renamed {
                typed: "point",
                value: "false",
            },
            Renamed {
                typed: "comma",
                value: "true",
            },
        ],
        ..spelled("decimal_comma", "decimal", None)
    },
];

/// Options whose values may start with a minus.
const SIGNED: [&str; 3] = ["treat", "require", "loss_goal"];

/// How one option is typed.
pub struct Flag {
    key: &'static str,
    spelling: Option<&'static Spelling>,
    /// For a flag that takes no value: the value that it sets.
    switches_to: Option<bool>,
}

impl Flag {
    pub fn of(key: &'static str) -> Self {
        let spelling = SPELLINGS.iter().find(|spelling| spelling.key == key);
        let switch =
            Spec::declared(key).filter(|option| option.form == Form::Switch && spelling.is_none());
        let is_off = |option: &Declared| Spec::default().words(option.tasks[0], key) != ["true"];
        Self {
            key,
            spelling,
            switches_to: switch.map(is_off),
        }
    }

    fn long(&self) -> String {
        let dashed = self.key.replace('_', "-");
        match (self.spelling, self.switches_to) {
            (Some(spelling), _) => spelling.long.to_owned(),
            (None, Some(false)) => format!("no-{dashed}"),
            (None, _) => dashed,
        }
    }

    fn short(&self) -> Option<char> {
        self.spelling?.short
    }

    fn renamed(&self) -> impl Iterator<Item = &'static Renamed> + use<> {
        self.spelling
            .into_iter()
            .flat_map(|spelling| spelling.values)
    }

    /// `-x` or `--split-column`.
    pub fn name(&self) -> String {
        match self.short() {
            Some(short) => format!("-{short}"),
            None => format!("--{}", self.long()),
        }
    }

    /// Whether the option has this value where its switch is left out.
    pub fn is_left_out_for(&self, value: &str) -> bool {
        self.switches_to
            .is_some_and(|switched| switched.to_string() != value)
    }

    /// What is typed after the flag to give this value; nothing after a switch.
    pub fn typed<'a>(&self, value: &'a str) -> Option<&'a str> {
        let renamed = self.renamed().find(|renamed| renamed.value == value);
        let typed = renamed.map_or(value, |renamed| renamed.typed);
        self.switches_to.is_none().then_some(typed)
    }

    /// The option's values, if the flag was given.
    fn values(&self, matches: &ArgMatches) -> Option<Vec<String>> {
        if let Some(value) = self.switches_to {
            return matches.get_flag(self.key).then(|| vec![value.to_string()]);
        }
        let value = |typed: &String| {
            let renamed = self.renamed().find(|renamed| renamed.typed == typed);
            renamed
                .map_or(typed.as_str(), |renamed| renamed.value)
                .to_owned()
        };
        Some(matches.get_many(self.key)?.map(value).collect())
    }
}

fn argument(task: Task, option: &'static Declared) -> Arg {
    let flag = Flag::of(option.key);
    let argument = Arg::new(option.key)
        .long(flag.long())
        .short(flag.short())
        .help_heading(option.heading)
        .help(help(task, option, &flag));
    if flag.switches_to.is_some() {
        return argument.action(ArgAction::SetTrue);
    }
    let argument = argument
        .value_name(option.placeholder)
        .allow_hyphen_values(SIGNED.contains(&option.key))
        .action(if option.is_list {
            ArgAction::Append
        } else {
            ArgAction::Set
        });
    let mut choices = option.choices.to_vec();
    choices.extend(flag.renamed().map(|renamed| renamed.typed));
    if choices.is_empty() {
        argument
    } else {
        argument.value_parser(PossibleValuesParser::new(choices))
    }
}

fn help(task: Task, option: &Declared, flag: &Flag) -> String {
    let help = option.help;
    match (
        flag.switches_to,
        Spec::default().words(task, option.key).first(),
    ) {
        (Some(false), _) => format!("Do not {}{}", help[..1].to_lowercase(), &help[1..]),
        (None, Some(default)) => format!("{help} [default: {default}]"),
        _ => help.to_owned(),
    }
}

/// The flags of one task, for a command to flatten: `SpecFlags<{ Task::Fit as usize }>`.
pub struct SpecFlags<const TASK: usize>(Vec<(&'static str, Vec<String>)>);

impl<const TASK: usize> SpecFlags<TASK> {
    const TASK: Task = Task::ALL[TASK];

    /// The flags as typed values.
    pub fn spec(&self) -> Result<Spec> {
        let mut spec = Spec::default();
        for (key, values) in &self.0 {
            spec.set(Self::TASK, key, values)?;
        }
        Ok(spec)
    }
}

impl<const TASK: usize> clap::Args for SpecFlags<TASK> {
    fn augment_args(command: Command) -> Command {
        let options = Self::TASK.options();
        command.args(options.map(|option| argument(Self::TASK, option)))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl<const TASK: usize> clap::FromArgMatches for SpecFlags<TASK> {
    fn from_arg_matches(matches: &ArgMatches) -> std::result::Result<Self, clap::Error> {
        let given = |option: &Declared| Some((option.key, Flag::of(option.key).values(matches)?));
        Ok(Self(Self::TASK.options().filter_map(given).collect()))
    }

    fn update_from_arg_matches(
        &mut self,
        matches: &ArgMatches,
    ) -> std::result::Result<(), clap::Error> {
        *self = Self::from_arg_matches(matches)?;
        Ok(())
    }
}

/// The arguments that give `task` this spec, for the table or model `file`.
pub fn words(task: Task, file: &str, spec: &Spec) -> Vec<String> {
    let mut words = vec![task.name().to_owned(), file.to_owned()];
    for (option, values) in spec.given(task) {
        let flag = Flag::of(option.key);
        for value in &values {
            match flag.typed(value) {
                None => words.push(flag.name()),
                // On its own, such a value would be taken for a flag.
                Some(typed) if typed.starts_with('-') => {
                    words.push(format!("{}={typed}", flag.name()))
                }
                Some(typed) => words.extend([flag.name(), typed.to_owned()]),
            }
        }
    }
    words
}

#[cfg(test)]
mod tests {
    use super::*;
    use clap::{Args, FromArgMatches};

    /// Two values that are not the default, of which a single option takes the first.
    fn unusual(option: &Declared) -> [&'static str; 2] {
        match (option.key, option.form) {
            ("goals", _) => ["max O/Hf", "d (nm)=40+-1"],
            ("bounds", _) => ["-y=-1..1e-7", "R (%)=..100%"],
            ("validate", _) => ["false"; 2],
            _ if !option.choices.is_empty() => [option.choices[1]; 2],
            (_, Form::Switch) => ["true"; 2],
            (_, Form::Span) => ["2..3"; 2],
            (_, Form::Character) => ["tab"; 2],
            (_, Form::Name) => ["-a \"b\"", "$c"],
            (_, Form::Assignment) => ["-a=2", "b=0.5"],
            (_, Form::Whole | Form::Number | Form::Rows | Form::Text) => ["7", "9"],
        }
    }

    fn survives_both_ways<const TASK: usize>() {
        let task = Task::ALL[TASK];
        for option in task.options() {
            let values = unusual(option).map(str::to_owned);
            let mut spec = Spec::default();
            let count = if option.is_list { 2 } else { 1 };
            spec.set(task, option.key, &values[..count]).unwrap();
            assert_ne!(spec, Spec::default(), "{} changes nothing", option.key);
            assert_eq!(Spec::from_json(task, &spec.to_json(task)).unwrap(), spec);

            let command = SpecFlags::<TASK>::augment_args(Command::new("").arg(Arg::new("file")));
            let matches = command.try_get_matches_from(words(task, "runs.csv", &spec));
            let flags = SpecFlags::<TASK>::from_arg_matches(&matches.unwrap()).unwrap();
            assert_eq!(flags.spec().unwrap(), spec, "{}", option.key);
        }
    }

    #[test]
    fn every_option_survives_json_and_the_command_line() {
        let tasks: [fn(); Task::ALL.len()] = [
            survives_both_ways::<0>,
            survives_both_ways::<1>,
            survives_both_ways::<2>,
            survives_both_ways::<3>,
            survives_both_ways::<4>,
            survives_both_ways::<5>,
        ];
        tasks.into_iter().for_each(|check| check());
    }

    #[test]
    fn the_manual_has_every_flag() {
        let manual = concat!(
            include_str!("../../../docs/commands.md"),
            include_str!("../../../docs/tables.md"),
            include_str!("../../../docs/paper.md")
        );
        for option in Task::ALL.into_iter().flat_map(Task::options) {
            let flag = Flag::of(option.key).name();
            let mut words = manual.split(|c: char| !c.is_alphanumeric() && c != '-');
            assert!(words.any(|word| word == flag), "no {flag}");
        }
    }
}
