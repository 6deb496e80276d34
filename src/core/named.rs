//! Enums that users spell out in files: one canonical name each, and the aliases that people type.

/// Letter case and word separators carry no meaning in a name.
pub fn same_name(a: &str, b: &str) -> bool {
    letters(a).eq(letters(b))
}

fn letters(name: &str) -> impl Iterator<Item = char> {
    name.chars().filter(|c| !matches!(c, ' ' | '_' | '-')).map(|c| c.to_ascii_lowercase())
}

/// A name less the library that Python prints before it, as in `torch.float16`.
pub fn without_library(name: &str) -> &str {
    name.rsplit_once('.').map_or(name, |(_library, bare)| bare)
}

/// The refusal of a name that is none of these.
pub fn not_one_of(text: &str, names: &[&str]) -> String {
    format!("\"{}\" is not one of {}", crate::core::words::excerpt(text), names.join(", "))
}

/// Declares an enum with `ALL`, `NAMES` and `name`, which is read and written as text and as JSON.
/// Each variant is `Variant = "canonical name" | "alias" | …`. Only canonical names are written.
macro_rules! named {
    (
        $(#[$meta:meta])*
        pub enum $type:ident {
            $($(#[$variant_meta:meta])* $variant:ident = $name:literal $(| $alias:literal)*,)+
        }
    ) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum $type {
            $($(#[$variant_meta])* $variant,)+
        }

        impl $type {
            pub const ALL: &[Self] = &[$(Self::$variant),+];
            pub const NAMES: &[&str] = &[$($name),+];

            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)+
                }
            }

            /// Its canonical name, and then its aliases.
            pub fn spellings(self) -> &'static [&'static str] {
                match self {
                    $(Self::$variant => &[$name, $($alias),*],)+
                }
            }
        }

        impl std::str::FromStr for $type {
            type Err = String;

            fn from_str(text: &str) -> std::result::Result<Self, String> {
                let bare = $crate::core::named::without_library(text);
                for &value in Self::ALL {
                    if value.spellings().iter().any(|name| $crate::core::named::same_name(name, bare)) {
                        return Ok(value);
                    }
                }
                Err($crate::core::named::not_one_of(text, Self::NAMES))
            }
        }

        impl std::fmt::Display for $type {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.write_str(self.name())
            }
        }

        impl serde::Serialize for $type {
            fn serialize<S>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error>
            where
                S: serde::Serializer,
            {
                serializer.serialize_str(self.name())
            }
        }

        impl<'de> serde::Deserialize<'de> for $type {
            fn deserialize<D>(deserializer: D) -> std::result::Result<Self, D::Error>
            where
                D: serde::Deserializer<'de>,
            {
                let text = <String as serde::Deserialize>::deserialize(deserializer)?;
                text.parse().map_err(serde::de::Error::custom)
            }
        }

        #[cfg(not(target_arch = "wasm32"))]
        impl schemars::JsonSchema for $type {
            fn schema_name() -> std::borrow::Cow<'static, str> {
                stringify!($type).into()
            }

            fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
                schemars::json_schema!({"type": "string", "enum": Self::NAMES})
            }
        }
    };
}
pub(crate) use named;

#[cfg(test)]
mod tests {
    named! {
        pub enum Fruit {
            BloodOrange = "blood_orange" | "moro",
            Fig = "fig",
        }
    }

    #[test]
    fn any_spelling_is_read_and_the_canonical_one_is_written() {
        for text in
            ["blood_orange", "BloodOrange", "blood orange", "BLOOD-ORANGE", "Moro", "np.moro"]
        {
            assert_eq!(text.parse(), Ok(Fruit::BloodOrange), "{text}");
        }
        let read: Fruit = json::from_str(r#""moro""#).unwrap();
        assert_eq!(json::to_string(&read).unwrap(), r#""blood_orange""#);
    }

    #[test]
    fn a_refusal_lists_the_canonical_names() {
        let refusal = "blood".parse::<Fruit>().unwrap_err();
        assert_eq!(refusal, r#""blood" is not one of blood_orange, fig"#);
    }
}
