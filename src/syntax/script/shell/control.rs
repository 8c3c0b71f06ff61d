//! The order in which statements run, and the conditions under which they do.

use std::cell::Cell;
use std::rc::Rc;

use super::flow::{Flow, Jump, Status};
use super::tree::{Chain, Form, Joint, List, Range, Statement};
use super::variables::{Changes, Value};
use super::{Function, Shell, Walked};
use crate::source::Span;
use crate::syntax::script::Condition;

impl Shell<'_> {
    /// Takes steps until one jumps. What follows a step that may jump is conditional.
    pub(super) fn sequence<T>(
        &mut self,
        steps: impl IntoIterator<Item = T>,
        mut step: impl FnMut(&mut Self, T) -> Walked<Flow>,
    ) -> Walked<Flow> {
        let mut pending: Option<(Jump, Vec<Condition>)> = None;
        let mut flow = Flow::Next;
        for next in steps {
            match step(self, next)? {
                Flow::Next => {}
                Flow::Maybe(jump) => {
                    let (furthest, _) = pending.get_or_insert_with(|| {
                        self.state.scope.open_branch();
                        (jump, self.conditions.clone())
                    });
                    *furthest = jump.max(*furthest);
                    let jumped = self.condition(self.state.last_test);
                    self.suppose(jumped.negated());
                }
                jump @ Flow::Jump(_) => {
                    flow = jump;
                    break;
                }
            }
        }
        let Some((jump, conditions)) = pending else {
            return Ok(flow);
        };
        self.conditions = conditions;
        let changes = self.state.scope.close_branch();
        self.state.scope.merge(&[changes, Changes::new()]);
        Ok(flow.or(Flow::Jump(jump)))
    }

    pub(super) fn list(&mut self, list: &List) -> Walked<Flow> {
        self.sequence(list, Self::chain)
    }

    fn chain(&mut self, chain: &Chain) -> Walked<Flow> {
        let first = std::iter::once((None, &chain.first));
        let rest = chain.rest.iter().map(|(joint, next)| (Some(*joint), next));
        let mut end = chain.first.range.end;
        self.sequence(first.chain(rest), |shell, (joint, pipeline)| {
            let before = chain.first.range.start..std::mem::replace(&mut end, pipeline.range.end);
            shell.state.guessed |= joint.is_some() && shell.state.status == Status::Assumed;
            match (joint, shell.state.status) {
                (None, _)
                | (Some(Joint::And), Status::Success)
                | (Some(Joint::Or), Status::Failure) => shell.pipeline(pipeline),
                (Some(Joint::And), Status::Failure) | (Some(Joint::Or), Status::Success) => {
                    Ok(Flow::Next)
                }
                (Some(Joint::And), Status::Assumed) => {
                    let flow = shell.pipeline(pipeline)?;
                    shell.jumps_if(shell.span(&before));
                    Ok(flow.or(Flow::Next))
                }
                (Some(Joint::Or), Status::Assumed) => {
                    shell.pass_over_fallback(&pipeline.range);
                    Ok(Flow::Next)
                }
                (Some(joint), Status::Unknown) => {
                    let holds = joint == Joint::And;
                    let condition = Condition {
                        holds,
                        ..shell.condition(shell.span(&before))
                    };
                    let (flow, changes) =
                        shell.branch(condition, |shell| shell.pipeline(pipeline))?;
                    if !flow.gives_up() {
                        shell.state.scope.merge(&[changes, Changes::new()]);
                    }
                    shell.jumps_if(condition.test);
                    shell.state.status = Status::Unknown;
                    Ok(flow.or(Flow::Next))
                }
            }
        })
    }

    pub(super) fn compound(&mut self, statement: &Statement) -> Walked<Flow> {
        match &statement.form {
            Form::Group(list) => self.list(list),
            Form::Subshell(list) => self.subshell(|shell| shell.list(list)),
            Form::If { arms, otherwise } => self.branches(arms, otherwise),
            Form::Case { subject, arms } => self.case(subject, arms),
            Form::For { name, words, body } => self.for_loop(name, words.as_deref(), body),
            Form::While(while_loop) => self.while_loop(while_loop),
            Form::Function { name, body } => {
                self.define(name, body);
                Ok(Flow::Next)
            }
            Form::Arithmetic => {
                self.forget_names_in(&statement.range);
                self.state.status = Status::Unknown;
                Ok(Flow::Next)
            }
            Form::Test(words) => {
                self.state.status = Status::of(self.extended_test(words)?);
                Ok(Flow::Next)
            }
            Form::Simple { assignments, words } => self.simple(statement, assignments, words),
            Form::Declaration { assignments, words } => self.declare(assignments, words),
        }
    }

    pub(super) fn subshell(
        &mut self,
        inner: impl FnOnce(&mut Self) -> Walked<Flow>,
    ) -> Walked<Flow> {
        self.state.scope.open_branch();
        inner(self)?;
        self.state.scope.close_branch();
        Ok(Flow::Next)
    }

    fn define(&mut self, name: &Range, body: &Rc<Statement>) {
        let function = Rc::new(Function {
            source: Rc::clone(&self.source),
            name: self.span(name),
            body: Rc::clone(body),
            called: Cell::new(false),
        });
        let name = self.written(name).to_owned();
        let older = self.state.functions.insert(name, Rc::clone(&function));
        if self.holds_rule(&body.range) {
            let is_another = older.is_some_and(|older| older.name != function.name);
            if is_another && !self.conditions.is_empty() {
                let message =
                    "which definition of this function holds is not known; this one is used";
                self.warn(function.name, message);
            }
            self.state.with_rules.push(function);
        }
    }

    /// Notes the test that a [`Flow::Maybe`] is due to.
    pub(super) fn jumps_if(&mut self, test: Span) {
        self.state.last_test = test;
    }

    pub(super) fn branch(
        &mut self,
        condition: Condition,
        inner: impl FnOnce(&mut Self) -> Walked<Flow>,
    ) -> Walked<(Flow, Changes)> {
        let outer = self.conditions.clone();
        self.suppose(condition);
        self.state.scope.open_branch();
        let flow = inner(self)?;
        self.conditions = outer;
        Ok((flow, self.state.scope.close_branch()))
    }

    /// Arithmetic is not worked out, so each variable that it may set is unknown from here on.
    pub(super) fn forget_names_in(&mut self, range: &Range) {
        let source = Rc::clone(&self.source);
        let text = source.substring(range.clone());
        for name in text.split(|c: char| !c.is_ascii_alphanumeric() && c != '_') {
            if name.starts_with(|c: char| !c.is_ascii_digit()) {
                self.state.scope.set(name, Value::Unknown);
            }
        }
    }
}
