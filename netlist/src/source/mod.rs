//! From the files of a design folder to its modules, as tokens.

pub(crate) mod export;
mod include;
pub(crate) mod insides;
mod keyword;
pub(crate) mod library;
pub(crate) mod outline;
pub(crate) mod preprocess;
mod roots;
mod suspect;
pub(crate) mod token;
pub(crate) mod top;
mod usage;
