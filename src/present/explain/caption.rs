//! The words that stand above a picture.

use super::Text;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Caption {
    /// What happens now.
    pub headline: String,
    /// Why, and what to follow.
    pub why: Text,
}
