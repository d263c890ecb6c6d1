//! Enums that files, options and messages spell as one word.

/// Defines a non-exhaustive enum with `Display`, case-insensitive `FromStr` and serde forms. Each variant has one
/// keyword, and may have aliases that only input accepts.
macro_rules! keyword_enum {
    ($(#[$meta:meta])* pub enum $name:ident is $what:literal {
        $($(#[$variant_meta:meta])* $variant:ident = $word:literal $(| $alias:literal)*,)*
    }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
        #[serde(try_from = "String")]
        #[non_exhaustive]
        pub enum $name {
            $($(#[$variant_meta])* #[serde(rename = $word)] $variant,)*
        }

        impl $name {
            /// Every value, in order.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// The word for this value in files and messages.
            pub const fn word(self) -> &'static str {
                match self { $(Self::$variant => $word,)* }
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.pad(self.word())
            }
        }

        impl std::str::FromStr for $name {
            type Err = $crate::base::error::Error;

            fn from_str(word: &str) -> Result<Self, Self::Err> {
                let spellings = [$(($word, Self::$variant), $(($alias, Self::$variant),)*)*];
                let found = spellings.into_iter().find(|(spelling, _)| spelling.eq_ignore_ascii_case(word.trim()));
                found.map(|(_, value)| value).ok_or_else(|| Self::Err::unknown_word($what, word, &[$($word),*]))
            }
        }

        impl TryFrom<String> for $name {
            type Error = $crate::base::error::Error;

            fn try_from(word: String) -> Result<Self, Self::Error> {
                word.parse()
            }
        }

        #[cfg(feature = "schema")]
        impl schemars::JsonSchema for $name {
            fn schema_name() -> std::borrow::Cow<'static, str> {
                stringify!($name).into()
            }

            fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
                schemars::json_schema!({ "type": "string", "enum": [$($word $(, $alias)*),*] })
            }
        }
    };
}

pub(crate) use keyword_enum;
