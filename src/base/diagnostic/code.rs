//! Stable diagnostic codes. A code is never renumbered or reused.
//!
//! `docs/reference/diagnostics.md` lists them.

/// What a run establishes. A later variant overrides an earlier one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Verdict {
    #[default]
    Holds,
    Unknown,
    Violated,
    Error,
}

impl Verdict {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Holds => "holds",
            Self::Unknown => "unknown",
            Self::Violated => "violated",
            Self::Error => "error",
        }
    }
}

macro_rules! codes {
    ($($verdict:ident { $($name:ident = $text:literal,)* })*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) enum Code { $($($name,)*)* }

        impl Code {
            #[cfg(test)]
            const ALL: &[Self] = &[$($(Self::$name,)*)*];

            pub fn as_str(self) -> &'static str {
                match self { $($(Self::$name => $text,)*)* }
            }

            /// The best verdict that a run with this diagnostic can have.
            pub fn verdict(self) -> Verdict {
                match self { $($(Self::$name => Verdict::$verdict,)*)* }
            }
        }
    };
}

codes! {
    Error {
        Usage = "E0001",
        CannotRead = "E0002",
        CannotWrite = "E0003",
        NotText = "E0004",
        PastLimit = "E0005",
        Internal = "E0006",
        NoJdk = "E0007",
        Damaged = "E0008",
        UnknownVersion = "E0009",
        NoSpin = "E0010",
        StrayCharacter = "E0101",
        Unterminated = "E0102",
        Syntax = "E0103",
        BadLiteral = "E0104",
        UnknownType = "E0201",
        UnknownToken = "E0202",
        UnknownName = "E0203",
        Duplicate = "E0204",
        MissingPart = "E0205",
        TypeMismatch = "E0206",
        LiteralOutOfRange = "E0207",
        NoSuchOperation = "E0208",
        WrongArity = "E0209",
        UnusedVariable = "E0210",
        CannotGenerate = "E0211",
        Cycle = "E0212",
        Clash = "E0213",
        UnmetRequirement = "E0214",
        MisplacedTerm = "E0215",
        Irregular = "E0216",
        Javac = "E0217",
        NoMain = "E0218",
        MissingClass = "E0219",
        NoSuchPoint = "E0220",
        UnprovedBinding = "E0221",
        BindingConflict = "E0222",
        VacuousRule = "E0223",
        BuildTool = "E0224",
    }
    Violated {
        ValueWithoutToken = "E0301",
        GuardTraps = "E0302",
        WrongDefault = "E0303",
        WrongOneToOne = "E0304",
        UnsoundRule = "E0305",
        StaleOutput = "E0306",
        BrokenModel = "E0307",
        Unformatted = "E0308",
        Reachable = "E0309",
        Violation = "E0310",
        UnsoundBlock = "E0311",
        BlockFails = "E0312",
        NotBest = "E0313",
    }
    Unknown {
        Undecided = "E0401",
        TimedOut = "E0402",
        UnsettledRefused = "E0403",
        OutOfMemory = "E0404",
        Unsupported = "E0405",
        TooManyValues = "E0406",
        BoundHit = "E0407",
        Interrupted = "E0408",
        BrokenRule = "E0409",
        Inexpressible = "E0410",
        NotExhaustive = "E0411",
        Spurious = "E0412",
        Possible = "E0413",
        UnprovedGeneric = "E0414",
        UnknownTest = "E0415",
    }
    Holds {
        LooseRule = "W0501",
        DeadRule = "W0502",
        EmptyToken = "W0503",
        Unsettled = "W0504",
        OctalLiteral = "W0505",
        VariableLikeToken = "W0506",
        NothingDefined = "W0507",
        MoreDiagnostics = "W0508",
        NoInstance = "W0509",
        NoPartner = "W0510",
        NeverActive = "W0511",
        EmptySet = "W0512",
        VagueToken = "W0513",
        StaleTrace = "W0514",
        Vacuous = "W0515",
        UnreachableState = "W0516",
        WholeTerm = "W0517",
        ApartAtStart = "W0518",
        IdleOperand = "W0519",
        StaleClass = "W0520",
        Noticed = "W0521",
        NotDerived = "W0522",
        NotCompared = "W0523",
        TestsLeftOut = "W0524",
    }
}

impl Code {
    pub fn is_warning(self) -> bool {
        self.verdict() == Verdict::Holds
    }
}

#[cfg(test)]
mod tests {
    use super::Code;

    #[test]
    fn the_manual_lists_exactly_the_codes() {
        let manual = include_str!("../../../docs/reference/diagnostics.md");
        let listed: Vec<_> =
            manual.lines().filter_map(|line| line.strip_prefix("| `")?.get(..5)).collect();
        let codes: Vec<_> = Code::ALL.iter().map(|code| code.as_str()).collect();
        assert_eq!(listed, codes);
    }
}
