//! Ties, rounding and starting values on a chip and in the portable kernels.
