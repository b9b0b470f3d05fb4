//! The types of values, and the operations that are known by a word alone.

/// An enum whose variants each have a word in the text form.
macro_rules! words {
    ($(#[$doc:meta])* $name:ident { $($(#[$variant_doc:meta])* $variant:ident = $word:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub(crate) enum $name { $($(#[$variant_doc])* $variant,)* }

        impl $name {
            pub const ALL: &[Self] = &[$(Self::$variant,)*];

            pub fn word(self) -> &'static str {
                match self { $(Self::$variant => $word,)* }
            }

            pub fn named(word: &str) -> Option<Self> {
                Self::ALL.iter().copied().find(|variant| variant.word() == word)
            }
        }
    };
}
pub(super) use words;

words! {
    /// The declared type of a variable. Those narrower than `int` only say how to show a value.
    Scalar {
        Boolean = "boolean",
        Byte = "byte",
        Char = "char",
        Short = "short",
        Int = "int",
        Long = "long",
        Float = "float",
        Double = "double",
        Ref = "ref",
    }
}

/// What commands compute on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Kind {
    Int,
    Long,
    Float,
    Double,
    Ref,
}

impl Scalar {
    pub fn kind(self) -> Kind {
        match self {
            Self::Boolean | Self::Byte | Self::Char | Self::Short | Self::Int => Kind::Int,
            Self::Long => Kind::Long,
            Self::Float => Kind::Float,
            Self::Double => Kind::Double,
            Self::Ref => Kind::Ref,
        }
    }
}

impl Kind {
    pub fn scalar(self) -> Scalar {
        match self {
            Self::Int => Scalar::Int,
            Self::Long => Scalar::Long,
            Self::Float => Scalar::Float,
            Self::Double => Scalar::Double,
            Self::Ref => Scalar::Ref,
        }
    }

    pub fn is_wide(self) -> bool {
        matches!(self, Self::Long | Self::Double)
    }

    pub fn bits(self) -> u32 {
        if self.is_wide() { 64 } else { 32 }
    }

    pub fn is_integer(self) -> bool {
        matches!(self, Self::Int | Self::Long)
    }
}

words! {
    Binary {
        Add = "+",
        Sub = "-",
        Mul = "*",
        Div = "/",
        Rem = "%",
        And = "&",
        Or = "|",
        Xor = "^",
        Shl = "<<",
        Shr = ">>",
        Ushr = ">>>",
        /// -1, 0 or 1, and -1 if the operands are unordered.
        CompareLow = "cmpl",
        CompareHigh = "cmpg",
    }
}

impl Binary {
    pub fn is_shift(self) -> bool {
        matches!(self, Self::Shl | Self::Shr | Self::Ushr)
    }

    pub fn is_comparison(self) -> bool {
        matches!(self, Self::CompareLow | Self::CompareHigh)
    }

    pub fn traps_on(self, kind: Kind) -> bool {
        matches!(self, Self::Div | Self::Rem) && kind.is_integer()
    }
}

words! {
    Test { Eq = "==", Ne = "!=", Lt = "<", Le = "<=", Gt = ">", Ge = ">=", }
}

impl Test {
    /// Passes where this one fails.
    pub fn opposite(self) -> Self {
        match self {
            Self::Eq => Self::Ne,
            Self::Ne => Self::Eq,
            Self::Lt => Self::Ge,
            Self::Le => Self::Gt,
            Self::Gt => Self::Le,
            Self::Ge => Self::Lt,
        }
    }

    /// The same test, with its operands the other way round.
    pub fn mirrored(self) -> Self {
        match self {
            Self::Eq | Self::Ne => self,
            Self::Lt => Self::Gt,
            Self::Le => Self::Ge,
            Self::Gt => Self::Lt,
            Self::Ge => Self::Le,
        }
    }
}

words! {
    Math {
        Sqrt = "sqrt", Cbrt = "cbrt", Sin = "sin", Cos = "cos", Tan = "tan", Asin = "asin",
        Acos = "acos", Atan = "atan", Sinh = "sinh", Cosh = "cosh", Tanh = "tanh", Exp = "exp",
        Expm1 = "expm1", Log = "log", Log10 = "log10", Log1p = "log1p", Pow = "pow",
        Atan2 = "atan2", Hypot = "hypot", Remainder = "remainder",
    }
}

impl Math {
    pub fn arity(self) -> usize {
        1 + usize::from(matches!(self, Self::Pow | Self::Atan2 | Self::Hypot | Self::Remainder))
    }
}

words! {
    /// Why a command cannot go on. The model names a procedure for each, which must throw.
    Trap {
        Null = "null",
        Index = "index",
        Size = "size",
        Division = "division",
        Cast = "cast",
        Store = "store",
        Monitor = "monitor",
        Once = "once",
    }
}

impl Trap {
    pub fn parameters(self) -> &'static [Kind] {
        match self {
            Self::Index => &[Kind::Int, Kind::Int],
            Self::Size => &[Kind::Int],
            Self::Cast | Self::Store => &[Kind::Ref],
            Self::Null | Self::Division | Self::Monitor | Self::Once => &[],
        }
    }
}

words! {
    /// How the accesses within a call are ordered, up to the next procedure that has a file.
    Order {
        /// Even a volatile variable is accessed as an ordinary one.
        Plain = "plain",
        /// These four only load or only store.
        Relaxed = "relaxed",
        Acquire = "acquire",
        Release = "release",
        Loading = "loading",
        /// The rest may load and then store.
        Sequential = "sequential",
        Updating = "updating",
        Acquiring = "acquiring",
        Releasing = "releasing",
        /// It takes effect at once, but orders nothing.
        Unordered = "unordered",
    }
}

words! {
    /// What a procedure does to the lock on which it is called, if its result says that it succeeds.
    Locking {
        Takes = "takes",
        Frees = "frees",
        Shares = "shares",
        Unshares = "unshares",
    }
}

impl Order {
    pub fn acquires(self) -> bool {
        matches!(self, Self::Acquire | Self::Acquiring | Self::Loading | Self::Sequential)
    }

    pub fn releases(self) -> bool {
        matches!(self, Self::Release | Self::Releasing | Self::Loading | Self::Sequential)
    }

    /// Whether it can make a run that is not sequentially consistent.
    pub fn is_weak(self) -> bool {
        !matches!(self, Self::Plain | Self::Loading | Self::Sequential | Self::Unordered)
    }
}

words! {
    Builtin {
        Neg = "neg",
        Bits = "bits",
        Choose = "choose",
        Assume = "assume",
        Load = "load",
        Store = "store",
        Length = "length",
        Like = "like",
        Tag = "tag",
        NotNull = "notnull",
        Throw = "throw",
        Print = "print",
        Halt = "halt",
        Await = "await",
        Blame = "blame",
        Lock = "lock",
        Unlock = "unlock",
        Holds = "holds",
        Owner = "owner",
        Pass = "pass",
        Enlist = "enlist",
        Enlisted = "enlisted",
        Delist = "delist",
        Relock = "relock",
        NotifyOne = "notifyOne",
        NotifyEvery = "notifyEvery",
        Current = "current",
        Become = "become",
        Join = "join",
        Ended = "ended",
        Reachable = "reachable",
        Idle = "idle",
        Spinning = "spinning",
        Stalls = "stalls",
        Stall = "stall",
        Reading = "reading",
        Expired = "expired",
        Fence = "fence",
        Glimpse = "glimpse",
        Falter = "falter",
        Here = "here",
        Frame = "frame",
    }
}

/// The kinds of an operation's operands and of its result.
#[derive(PartialEq)]
pub(super) struct Signature {
    pub operands: Vec<Kind>,
    pub result: Option<Kind>,
}

impl Builtin {
    /// Some take or give any kind, which is `generic`.
    pub(super) fn signature(self, generic: Kind) -> Signature {
        use Kind::{Double, Float, Int, Long, Ref};
        let (operands, result) = match self {
            Self::Neg if generic == Ref => (vec![Int], Some(Int)),
            Self::Neg => (vec![generic], Some(generic)),
            Self::Bits => match generic {
                Int | Ref => (vec![Int], Some(Float)),
                Long => (vec![Long], Some(Double)),
                Float => (vec![Float], Some(Int)),
                Double => (vec![Double], Some(Long)),
            },
            Self::Choose if generic == Long => (vec![Long, Long], Some(Long)),
            Self::Choose => (vec![Int, Int], Some(Int)),
            Self::Load => (vec![Ref, Int], Some(generic)),
            Self::Store => (vec![Ref, Int, generic], None),
            Self::Assume => (vec![Int], None),
            Self::Fence => (vec![Int, Int], None),
            Self::Await => (vec![Int, Ref], None),
            Self::Blame | Self::Pass => (vec![Ref, Int], None),
            Self::Reachable => (vec![Ref, Ref], Some(Int)),
            Self::Like => (vec![Ref, Int], Some(Ref)),
            Self::Length | Self::Holds | Self::Ended => (vec![Ref], Some(Int)),
            Self::Tag | Self::Owner => (vec![Ref], Some(Ref)),
            Self::Halt | Self::Glimpse | Self::Falter | Self::Delist | Self::Relock => {
                (vec![], None)
            }
            Self::Enlisted | Self::Here => (vec![], Some(Int)),
            Self::Idle | Self::Spinning | Self::Stalls => (vec![], Some(Int)),
            Self::Frame => (vec![Int, Int], Some(Int)),
            Self::Stall | Self::Reading => (vec![Long], Some(Long)),
            Self::Expired => (vec![Long], None),
            Self::Current => (vec![], Some(Ref)),
            Self::NotNull | Self::Throw | Self::Print => (vec![Ref], None),
            Self::Lock | Self::Unlock | Self::Enlist => (vec![Ref], None),
            Self::NotifyOne | Self::NotifyEvery | Self::Become | Self::Join => (vec![Ref], None),
        };
        Signature { operands, result }
    }
}
