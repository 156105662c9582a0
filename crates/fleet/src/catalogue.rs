//! Every tool that exists. Signing and paying are not among them.

/// Evaluates `$then` with `$tool` standing for the request type of the tool called `$name`.
/// `None` if there is no such tool.
macro_rules! with_tool {
    ($name:expr, $tool:ident => $then:expr) => {
        with_tool!($name, $tool => $then, among [
            documents::ReadDocument,
            documents::GenerateCallbackSheet,
            documents::PrepareEnvelope,
            documents::DraftEsignEnvelope,
            domains::LookUpDomain,
            domains::SweepLookalikes,
            domains::VerifyDkim,
            model::AskModel,
            records::FindSuppliers,
            records::ReadHabits,
            records::ReadHistory,
            records::ReadOrder,
            records::ReadWatches,
            registries::CheckVat,
            registries::ScreenSanctions,
            registries::SearchCompaniesHouse,
            registries::SearchGleif,
            registries::SearchWeb,
        ])
    };
    ($name:expr, $tool:ident => $then:expr, among [$($module:ident::$request:ident,)*]) => {
        $(if $name == <countersign_domain::tools::$module::$request>::TOOL {
            type $tool = countersign_domain::tools::$module::$request;
            Some($then)
        } else)* {
            None
        }
    };
}

pub(crate) use with_tool;
