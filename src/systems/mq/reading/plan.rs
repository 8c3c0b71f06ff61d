//! The inputs, as the MQ commands that they would issue and the queue manager that each is for.

use foldhash::HashSet;

use super::given::{Given, Named, file_of};
use crate::broker::Input;
use crate::model::{Doubt, Guard, Settings};
use crate::source::{Diagnostic, Diagnostics, FileId, Kind, Mapped, Span};
use crate::syntax::language::Dialect;
use crate::syntax::mq::setmqaut::{self, Arguments};
use crate::syntax::mq::{Value, dmpmqaut, header, transcript};
use crate::syntax::script::{self, Command, Condition, Invocation, Script};

use crate::systems::oam::settings::is_windows;

const CONDITION_REMEDY: &str = "give the values that it tests with `--var`, or give a dump instead";

pub(super) enum Work<'a> {
    Setmqaut(Arguments, Span),
    /// MQSC inside a script, or a part of an input.
    Mqsc(Mapped),
    /// A whole input, which is applied once however often a script names it.
    MqscFile(&'a Mapped),
    Dump(Mapped),
    Ini(Mapped),
    /// A dump's header says that its queue manager runs on Windows.
    OnWindows,
}

pub(super) struct Task<'a> {
    pub work: Work<'a>,
    /// `None` for the default queue manager, which is whichever one is asked about.
    pub qmgr: Option<Value>,
    pub guard: Guard,
}

struct Planner<'a, 'd> {
    given: Given<'a>,
    settings: &'a Settings,
    diagnostics: &'d mut Diagnostics,
    tasks: Vec<Task<'a>>,
}

pub(super) fn plan<'a>(
    given: Given<'a>,
    settings: &'a Settings,
    diagnostics: &mut Diagnostics,
) -> Vec<Task<'a>> {
    let mut planner = Planner {
        given,
        settings,
        diagnostics,
        tasks: Vec::new(),
    };
    // A file that a script runs is applied at that point of the script, and not on its own.
    let mut run_by_scripts: HashSet<FileId> = HashSet::default();
    let mut scripts = Vec::new();
    for input in given.inputs {
        let mut own = Diagnostics::default();
        let is_run = run_by_scripts.contains(&file_of(&input.text));
        let script = (!is_run).then(|| planner.script(input, &mut own)).flatten();
        if let Some(script) = &script {
            let fed = script
                .invocations
                .iter()
                .filter_map(|own| match &own.command {
                    Command::MqscFile { path, .. } => Some(path),
                    _ => None,
                });
            for path in fed.chain(&script.verified) {
                let named = given.mqsc(input, &path.text);
                run_by_scripts.extend(named.inputs().iter().map(|own| file_of(&own.text)));
            }
            run_by_scripts.extend(&script.sourced);
        }
        scripts.push((script, own));
    }
    for (input, (script, own)) in given.inputs.iter().zip(scripts) {
        let is_run = run_by_scripts.contains(&file_of(&input.text));
        if is_run || script.is_some() {
            planner.mind_platform(&input.text);
        }
        if is_run {
            continue;
        }
        planner.diagnostics.append(own);
        match script {
            Some(script) => planner.add_script(input, script),
            None => planner.add_file(input),
        }
    }
    planner.tasks
}

impl<'a> Planner<'a, '_> {
    fn script(&self, input: &Input, diagnostics: &mut Diagnostics) -> Option<Script> {
        let (text, variables) = (&input.text, &self.settings.variables);
        let is_script = matches!(input.dialect, Dialect::Setmqaut | Dialect::Batch);
        if is_script && let Some(refusal) = script::foreign(self.given.name(input), text) {
            diagnostics.push(refusal);
            return Some(Script::default());
        }
        Some(match input.dialect {
            Dialect::Setmqaut => script::read_shell(
                text,
                variables,
                &|path| self.given.script(input, path),
                diagnostics,
            ),
            Dialect::Batch => script::read_batch(text, variables, diagnostics),
            Dialect::Configmap => script::read_configmap(text, diagnostics),
            _ => return None,
        })
    }

    fn add(&mut self, work: Work<'a>, qmgr: Option<Value>, guard: &Guard) {
        self.tasks.push(Task {
            work,
            qmgr: qmgr.filter(|name| !name.text.trim().is_empty()),
            guard: guard.clone(),
        });
    }

    /// Gives the queue manager that the header of a dump names.
    fn mind_platform(&mut self, text: &Mapped) -> Option<Value> {
        let header = header::read(text)?;
        let qmgr = Some(Value::verbatim(&header.qmgr, header.span));
        if header.windows {
            self.add(Work::OnWindows, qmgr.clone(), &Guard::default());
        }
        qmgr
    }

    /// A file that is no script. It may be several dumps or sessions, one after the other.
    fn add_file(&mut self, input: &'a Input) {
        let text = &input.text;
        if input.dialect == Dialect::Dmpmqaut {
            for (qmgr, part) in dmpmqaut::sections(text) {
                self.add(Work::Dump(part), qmgr, &Guard::default());
            }
        } else if transcript::is_transcript(text) {
            for (qmgr, part) in transcript::sessions(text) {
                self.add(Work::Mqsc(part), qmgr, &Guard::default());
            }
        } else if let Some(dumps) = header::several_dumps(text) {
            for dump in dumps {
                let qmgr = self.mind_platform(&dump);
                self.add(Work::Mqsc(dump), qmgr, &Guard::default());
            }
        } else {
            let qmgr = self.mind_platform(text);
            let mut guard = Guard::default();
            if let Some(doubt) = self.passed_over_by_script(input) {
                guard = guard.and(doubt, true);
            }
            self.add(Work::MqscFile(text), qmgr, &guard);
        }
    }

    /// A script may name a file for `runmqsc` on a line that is not reached or not followed.
    fn passed_over_by_script(&mut self, input: &Input) -> Option<Doubt> {
        let name = self.given.name(input).rsplit(['/', '\\']).next()?;
        let names_it = |line: &str| {
            let code = line.split('#').next().unwrap_or_default();
            let (_, operands) = code.split_once("runmqsc").unwrap_or_default();
            operands
                .split([' ', '\t', '<', '/', '"', '\'', ';', '\r'])
                .any(|word| word == name)
        };
        let has_namesake = self.given.inputs.iter().any(|own| {
            !std::ptr::eq(own, input)
                && self.given.name(own).rsplit(['/', '\\']).next() == Some(name)
        });
        let mut scripts = self
            .given
            .inputs
            .iter()
            .filter(|own| own.dialect == Dialect::Setmqaut && !has_namesake);
        let place = scripts.find_map(|script| {
            let (start, line) = script.text.lines().find(|(_, line)| names_it(line))?;
            Some(script.text.span(start..start + line.trim_end().len()))
        })?;
        let remedy = format!("leave out either `{name}` or the script");
        let message = format!("`{name}` is given, but this line is not seen to run it");
        self.diagnostics
            .push(Diagnostic::new(Kind::NotKnowable, place, message).help(&remedy));
        Some(Doubt::new(format!("`{name}` is run"), remedy, Some(place)))
    }

    fn add_script(&mut self, input: &Input, script: Script) {
        let header = header::read(&input.text);
        let stated = is_windows(self.settings);
        let is_batch = input.dialect == Dialect::Batch;
        let windows =
            is_batch || stated == Some(true) || header.as_ref().is_some_and(|own| own.windows);
        self.diagnostics
            .list
            .extend(header.and_then(|header| header.cut_off(&input.text)));
        if let Some(first) = script
            .invocations
            .first()
            .filter(|_| is_batch && stated.is_none())
        {
            let message =
                "although this is a batch file, the queue manager is taken to run on Unix";
            let notice = Diagnostic::new(Kind::Notice, first.span, message);
            self.diagnostics
                .push(notice.help("say which it is, as in `--set mq.platform=windows`"));
        }
        for invocation in script.invocations {
            self.add_invocation(input, invocation, windows);
        }
    }

    fn add_invocation(&mut self, script: &Input, invocation: Invocation, windows: bool) {
        let conditions = &invocation.conditions;
        self.diagnostics.list.extend(conditions.iter().map(|own| {
            let message = "the files do not settle this test, and MQ commands depend on it";
            Diagnostic::new(Kind::NotKnowable, own.test, message).help(CONDITION_REMEDY)
        }));
        let guard = conditions
            .iter()
            .fold(Guard::default(), |guard, condition| {
                guard.and(self.doubt(condition), condition.holds)
            });
        let named = |word: Option<script::Word>| word.map(|word| setmqaut::whole(&word.text));
        match invocation.command {
            Command::Setmqaut(words) => {
                let arguments = setmqaut::read(&words, windows);
                let qmgr = arguments.qmgr().cloned();
                self.add(Work::Setmqaut(arguments, invocation.span), qmgr, &guard);
            }
            Command::Mqsc { qmgr, text } => self.add(Work::Mqsc(text), named(qmgr), &guard),
            Command::Ini { qmgr, text } => self.add(Work::Ini(text), named(qmgr), &guard),
            Command::MqscFile { qmgr, path } => {
                self.add_fed(script, &path.text, named(qmgr), &guard)
            }
        }
    }

    /// The given files that `script` feeds to `runmqsc` under `path`.
    fn add_fed(&mut self, script: &Input, path: &Mapped, qmgr: Option<Value>, guard: &Guard) {
        let (named, span) = (self.given.mqsc(script, path), path.whole_span());
        let path = path.as_str();
        if named.inputs().is_empty() {
            let kind = if self.settings.fragment {
                Kind::Notice
            } else {
                Kind::LeftOut
            };
            let message = format!("`{path}` is not among the files, so its commands are left out");
            self.diagnostics
                .push(Diagnostic::new(kind, span, message).help("give it too, with `-f`"));
        }
        for input in named.inputs() {
            let (name, mut guard) = (self.given.name(input), guard.clone());
            match &named {
                Named::Namesake(_) => {
                    let message =
                        format!("`{path}` is taken to be `{name}`, although the folder differs");
                    self.diagnostics
                        .push(Diagnostic::new(Kind::Warning, span, message));
                }
                Named::AnyOf(several) if several.len() > 1 => {
                    let (whether, remedy) = (
                        format!("`{path}` is {name}"),
                        "give only the file that is meant",
                    );
                    let message = format!("`{path}` may be any of several given files");
                    self.diagnostics
                        .push(Diagnostic::new(Kind::NotKnowable, span, message).help(remedy));
                    guard = guard.and(Doubt::new(whether, remedy, Some(span)), true);
                }
                _ => {}
            }
            self.add(Work::MqscFile(&input.text), qmgr.clone(), &guard);
        }
    }

    fn doubt(&self, condition: &Condition) -> Doubt {
        const LONGEST_QUOTED: usize = 60;
        let whether = match condition.test.range().len() <= LONGEST_QUOTED {
            true => format!(
                "the script's test `{}` holds",
                self.given.sources.quote(condition.test)
            ),
            false => "the script's test holds".to_owned(),
        };
        Doubt::new(whether, CONDITION_REMEDY, Some(condition.test)).instance(condition.visit)
    }
}
