//! A batch file to statements. Variables are filled later, each time that a statement is reached.

use nom::branch::alt;
use nom::bytes::complete::{is_not, tag, tag_no_case, take_till, take_while, take_while1};
use nom::character::complete::{anychar, char, one_of, satisfy, space0, space1};
use nom::combinator::{eof, not, opt, peek, recognize, value};
use nom::error::{Error, ErrorKind};
use nom::multi::{many0_count, many1_count};
use nom::sequence::{delimited, preceded, terminated};
use nom::{IResult, Parser};

use crate::source::limits;
use crate::syntax::script::walker::Fault;
use crate::syntax::{Located, between, range_of};

pub(super) type Range = std::ops::Range<usize>;
type Parsed<'a, T> = IResult<Located<'a>, T>;

/// Statements, each with what joins it to the one before.
pub(super) type Line = Vec<(Joint, Statement)>;

#[derive(Clone, Copy, Eq, PartialEq)]
pub(super) enum Joint {
    /// `&`, `&&` or a line end.
    Then,
    Or,
    Pipe,
}

pub(super) struct Statement {
    pub form: Form,
    pub redirections: Vec<(Redirection, Range)>,
    pub range: Range,
}

#[derive(Clone, Copy, Eq, PartialEq)]
pub(super) enum Redirection {
    Read,
    Write,
    Append,
    Other,
}

pub(super) enum Form {
    /// The text around its redirections.
    Simple(Vec<Range>),
    Label(Range),
    Block(Line),
    If(If),
    For(For),
}

pub(super) struct If {
    pub test: Test,
    pub then: Line,
    pub otherwise: Line,
}

pub(super) struct For {
    pub option: Option<char>,
    pub letter: char,
    pub set: Range,
    pub body: Line,
}

pub(super) struct Test {
    pub ignores_case: bool,
    pub negated: bool,
    pub question: Question,
    pub range: Range,
}

pub(super) enum Question {
    Defined(Range),
    /// The left side, the operator and the right side.
    Compare((Range, Range, Range)),
    /// `exist` and `errorlevel`.
    Outside,
}

/// How many blocks, and how many constructs of any kind, the parser is in.
#[derive(Clone, Copy, Default)]
struct Depth {
    blocks: usize,
    all: usize,
}

/// The lines up to where the file stops making sense.
pub(super) fn file(text: &str) -> (Vec<Line>, Option<Fault>) {
    let mut whole_line = terminated(
        |i| line(Depth::default(), i),
        (space0, alt((tag("\n"), eof))),
    );
    let mut lines = Vec::new();
    let mut input = Located::new(text);
    loop {
        input = filler(input).map_or(input, |(rest, ())| rest);
        if input.is_empty() {
            return (lines, None);
        }
        match whole_line.parse(input) {
            Ok((rest, line)) => {
                lines.push(line);
                input = rest;
            }
            Err(error) => return (lines, Some(fault(input.location_offset(), error))),
        }
    }
}

fn fault(at: usize, error: nom::Err<Error<Located<'_>>>) -> Fault {
    let code = match error {
        nom::Err::Failure(error) => Some(error.code),
        _ => None,
    };
    match code {
        Some(ErrorKind::TooLarge) => Fault::limit(at..at + 1, limits::NESTED_TOO_DEEP),
        Some(ErrorKind::LengthValue) => Fault::limit(at..at + 1, limits::STATEMENT_TOO_LONG),
        Some(ErrorKind::Eof) => Fault::syntax(at..at + 1, "a `(` in this command has no `)`"),
        _ => Fault::syntax(at..at + 1, "`cmd.exe` cannot make sense of this command"),
    }
}

fn failure<T>(input: Located<'_>, kind: ErrorKind) -> Parsed<'_, T> {
    Err(nom::Err::Failure(Error::new(input, kind)))
}

fn rest_of_line(input: Located<'_>) -> Parsed<'_, Located<'_>> {
    take_till(|c| c == '\n').parse(input)
}

fn comment(input: Located<'_>) -> Parsed<'_, Located<'_>> {
    let in_name = satisfy(|c| c.is_alphanumeric() || "_-".contains(c));
    let rem = terminated(tag_no_case("rem"), not(in_name));
    // A line that starts with `#` is a command that is not found, which comes to the same.
    preceded(alt((rem, tag("::"), tag("#"))), rest_of_line).parse(input)
}

/// Blank lines and comments.
fn filler(input: Located<'_>) -> Parsed<'_, ()> {
    let blanks = take_while1(|c| " \t\n@".contains(c));
    value((), many0_count(alt((blanks, comment)))).parse(input)
}

fn keyword<'a>(
    word: &'static str,
) -> impl Parser<Located<'a>, Output = Located<'a>, Error = Error<Located<'a>>> {
    delimited(space0, tag_no_case(word), alt((space1, peek(tag("(")))))
}

/// Text up to one of `ends` that no quotes or caret hide. A quote lasts to the end of the line at most.
fn text_until<'a>(ends: &str, input: Located<'a>) -> Parsed<'a, Located<'a>> {
    let inside = take_till(|c| c == '"' || c == '\n');
    let quoted = recognize((char('"'), inside, opt(char('"'))));
    let plain = take_while1(|c| !ends.contains(c) && !"\"^\n".contains(c));
    let escaped = recognize((char('^'), opt(anychar)));
    recognize(many1_count(alt((plain, quoted, escaped)))).parse(input)
}

fn line(depth: Depth, input: Located<'_>) -> Parsed<'_, Line> {
    let (mut input, first) = statement(depth, input)?;
    let mut line = vec![(Joint::Then, first)];
    let joints = [
        ("&&", Joint::Then),
        ("||", Joint::Or),
        ("&", Joint::Then),
        ("|", Joint::Pipe),
    ];
    let joints = joints.map(|(sign, joint)| value(joint, tag(sign)));
    let mut joint = opt(preceded(space0, alt(joints)));
    while let (rest, Some(joint)) = joint.parse(input)? {
        let (rest, next) = opt(|i| statement(depth, i)).parse(rest)?;
        line.extend(next.map(|next| (joint, next)));
        input = rest;
    }
    Ok((input, line))
}

fn statement(depth: Depth, input: Located<'_>) -> Parsed<'_, Statement> {
    let (start, _) = take_while(|c| " \t@".contains(c)).parse(input)?;
    if depth.all >= limits::NESTING {
        return failure(start, ErrorKind::TooLarge);
    }
    let inner = Depth {
        all: depth.all + 1,
        ..depth
    };
    let mut redirections = Vec::new();
    let mut redirected = |mut input| -> Parsed<'_, ()> {
        while let (rest, Some(found)) = opt(preceded(space0, redirection)).parse(input)? {
            redirections.push(found);
            input = rest;
        }
        Ok((input, ()))
    };
    let (input, ()) = redirected(start)?;
    let (end, form) = if let Ok((rest, _)) = comment(input) {
        (rest, Form::Simple(Vec::new()))
    } else if let (rest, Some(name)) =
        opt(delimited(char(':'), is_not(" \t\n"), rest_of_line)).parse(input)?
    {
        (rest, Form::Label(range_of(name)))
    } else if let (rest, Some(_)) = opt((space0, char('('))).parse(input)? {
        let (rest, lines) = block(inner, rest)?;
        (redirected(rest)?.0, Form::Block(lines))
    } else if let Ok((rest, _)) = keyword("if").parse(input) {
        branch(inner, rest)?
    } else if let Ok((rest, _)) = keyword("for").parse(input) {
        for_loop(inner, rest)?
    } else {
        let ends = if depth.blocks > 0 { "&|<>)" } else { "&|<>" };
        let (mut input, mut pieces) = (input, Vec::new());
        while let (rest, Some(piece)) = opt(|i| text_until(ends, i)).parse(input)? {
            // The digit of `2>` belongs to the redirection.
            let has_descriptor =
                rest.starts_with('>') && (piece.ends_with(" 1") || piece.ends_with(" 2"));
            let length = piece.len() - usize::from(has_descriptor);
            pieces.push(input.location_offset()..input.location_offset() + length);
            (input, ()) = redirected(nom::Input::take_from(&input, length))?;
        }
        if between(start, input).is_empty() {
            return Err(nom::Err::Error(Error::new(input, ErrorKind::Many1)));
        }
        if between(start, input).len() > limits::STATEMENT_BYTES {
            return failure(start, ErrorKind::LengthValue);
        }
        (input, Form::Simple(pieces))
    };
    let statement = Statement {
        form,
        redirections,
        range: between(start, end),
    };
    Ok((end, statement))
}

fn redirection(input: Located<'_>) -> Parsed<'_, (Redirection, Range)> {
    let other = ["2>>", "2>&", "2>", "1>&", ">&"];
    let operator = alt((
        value(Redirection::Other, alt(other.map(tag))),
        value(Redirection::Append, alt((tag("1>>"), tag(">>")))),
        value(Redirection::Write, alt((tag("1>"), tag(">")))),
        value(Redirection::Read, tag("<")),
    ));
    let path = preceded(space0, |i| text_until(" \t&|<>)", i));
    (operator, path.map(range_of)).parse(input)
}

fn block(depth: Depth, mut input: Located<'_>) -> Parsed<'_, Line> {
    let depth = Depth {
        blocks: depth.blocks + 1,
        ..depth
    };
    let mut lines = Line::new();
    loop {
        (input, ()) = filler(input)?;
        if let (rest, Some(_)) = opt(char(')')).parse(input)? {
            return Ok((rest, lines));
        }
        if input.is_empty() {
            return failure(input, ErrorKind::Eof);
        }
        let (rest, next) = nom::combinator::cut(|i| line(depth, i)).parse(input)?;
        lines.extend(next);
        input = rest;
    }
}

fn branch(depth: Depth, start: Located<'_>) -> Parsed<'_, Form> {
    let operand = || (|i| text_until(" \t=", i)).map(range_of);
    let operator = alt((tag("=="), take_while1(|c: char| c.is_ascii_alphabetic())));
    let operator = delimited(space0, operator.map(range_of), space0);
    let question = alt((
        preceded(keyword("defined"), operand()).map(Question::Defined),
        (alt((keyword("exist"), keyword("errorlevel"))), operand()).map(|_| Question::Outside),
        (operand(), operator, operand()).map(Question::Compare),
    ));
    let (rest, (case, negation, question)) =
        (opt(keyword("/i")), opt(keyword("not")), question).parse(start)?;
    let test = Test {
        ignores_case: case.is_some(),
        negated: negation.is_some(),
        question,
        range: between(start, rest),
    };
    let (rest, then) = line(depth, rest)?;
    let (rest, otherwise) = opt(preceded(keyword("else"), |i| line(depth, i))).parse(rest)?;
    let form = Form::If(If {
        test,
        then,
        otherwise: otherwise.unwrap_or_default(),
    });
    Ok((rest, form))
}

fn for_loop(depth: Depth, input: Located<'_>) -> Parsed<'_, Form> {
    let its_value = take_till(|c| c == '%' || c == '\n');
    let option = opt(delimited(char('/'), one_of("dDfFlLrR"), its_value));
    let letter = preceded(take_while1(|c| c == '%'), anychar);
    let inside = recognize(many0_count(alt((tag("\n"), |i| text_until(")", i)))));
    let set = delimited(
        (keyword("in"), char('(')),
        inside.map(range_of),
        (char(')'), keyword("do")),
    );
    (option, letter, set, |i| line(depth, i))
        .map(|(option, letter, set, body)| For {
            option: option.map(|c| c.to_ascii_lowercase()),
            letter,
            set,
            body,
        })
        .map(Form::For)
        .parse(input)
}
