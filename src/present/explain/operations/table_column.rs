//! The columns of the table of operations, and their headings.

use crate::core::named::named;

named! {
    pub enum TableColumn {
        Name = "name",
        Shape = "shape",
        Cycles = "cycles",
        Share = "share",
        Memory = "memory",
        Error = "error",
        Overflows = "overflows",
        Headroom = "headroom",
    }
}

impl TableColumn {
    pub fn heading(self) -> &'static str {
        match self {
            Self::Name => "Operation",
            Self::Shape => "Shape",
            Self::Cycles => "Cycles",
            Self::Share => "Share",
            Self::Memory => "Peak memory",
            Self::Error => "Error in half",
            Self::Overflows => "Overflows",
            Self::Headroom => "Headroom",
        }
    }

    pub fn is_about_half(self) -> bool {
        matches!(self, Self::Error | Self::Overflows | Self::Headroom)
    }
}
