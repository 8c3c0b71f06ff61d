//! How a statement ends, and where the script goes on from it.

#[derive(Clone, Copy, Eq, PartialEq)]
pub(super) enum Status {
    Success,
    Failure,
    /// A program ran. It is taken to succeed, unless an `if` or a `while` asks.
    Assumed,
    /// A test that the text does not settle.
    Unknown,
}

impl Status {
    pub fn of(holds: Option<bool>) -> Self {
        match holds {
            Some(true) => Self::Success,
            Some(false) => Self::Failure,
            None => Self::Unknown,
        }
    }

    pub fn holds(self) -> Option<bool> {
        matches!(self, Self::Success | Self::Failure).then_some(self == Self::Success)
    }
}

/// In the order of how much each leaves out.
#[derive(Clone, Copy, Eq, Ord, PartialEq, PartialOrd)]
pub(super) enum Jump {
    /// `continue` or `break`, of the loop so many levels further out.
    Loop {
        outer: usize,
        breaks: bool,
    },
    /// A `return` that reports a failure. Like `exit`, it is taken for an error path.
    Fail,
    Return,
    Exit,
}

#[derive(Clone, Copy, Eq, PartialEq)]
pub(super) enum Flow {
    Next,
    Jump(Jump),
    /// It jumps this far at most, or goes on.
    Maybe(Jump),
}

pub(super) const BREAK: Jump = Jump::Loop {
    outer: 0,
    breaks: true,
};
pub(super) const CONTINUE: Jump = Jump::Loop {
    outer: 0,
    breaks: false,
};

impl Flow {
    pub fn jump(self) -> Option<Jump> {
        match self {
            Self::Next => None,
            Self::Jump(jump) | Self::Maybe(jump) => Some(jump),
        }
    }

    pub fn gives_up(self) -> bool {
        matches!(self, Self::Jump(Jump::Exit | Jump::Fail))
    }

    /// One of two flows. A branch that gives up does not make the rest of the script doubtful.
    pub fn or(self, other: Self) -> Self {
        match (self, other) {
            _ if self == other || other.gives_up() => self,
            _ if self.gives_up() => other,
            _ => self
                .jump()
                .max(other.jump())
                .map_or(Self::Next, Self::Maybe),
        }
    }

    /// What is left of it outside a function or a file that was `source`d.
    pub fn after_call(self) -> Self {
        match self {
            Self::Jump(Jump::Exit) => self,
            _ => Self::Next,
        }
    }

    pub fn after_loop(self) -> Self {
        let Some(Jump::Loop { outer, breaks }) = self.jump() else {
            return self;
        };
        match (outer.checked_sub(1), self) {
            (None, _) => Self::Next,
            (Some(outer), Self::Jump(_)) => Self::Jump(Jump::Loop { outer, breaks }),
            (Some(outer), _) => Self::Maybe(Jump::Loop { outer, breaks }),
        }
    }
}
