//! The request and reply of each tool. The host implements them.

pub mod documents;
pub mod domains;
pub mod model;
pub mod records;
pub mod registries;

/// Ties a request to its reply, its tool's name and the capability that the tool needs.
macro_rules! tool {
    ($name:literal needs $capability:ident: $request:ty => $reply:ty) => {
        impl $crate::token::Request for $request {
            type Reply = $reply;
            const TOOL: &'static str = $name;
            const CAPABILITY: $crate::capability::Capability =
                $crate::capability::Capability::$capability;
        }
    };
}
use tool;
