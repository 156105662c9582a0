//! Company and VAT registers.

pub(crate) mod companies_house;
pub(crate) mod gleif;
#[cfg(test)]
mod tests;
pub(crate) mod vies;

use countersign_domain::{
    evidence::Cited, record::Receipts, token::ToolError, tools::registries::Company,
};

use crate::{
    http::{Call, HttpService, Reply},
    service::Failure,
};

const PAGE_SIZE: usize = 20;
/// Past these, a name is too common for a search to identify anyone.
const MAX_PAGES: usize = 3;

#[derive(Clone, Default)]
struct Page {
    companies: Vec<Company>,
    read_on: bool,
}

/// The companies of each page in turn, citing the page that lists them. Pages count from 0.
async fn read_pages<'a>(
    service: &HttpService<Page>,
    receipts: &mut Receipts,
    call: impl Fn(usize) -> Call<'a>,
    read: impl Fn(usize, &Reply) -> Result<Page, Failure>,
) -> Result<Vec<Cited<Company>>, ToolError> {
    let mut companies = Vec::new();
    for index in 0..MAX_PAGES {
        let page = service.ask(call(index), receipts, |reply| read(index, reply)).await?;
        let cite = |company| Cited::new(company, page.sources.clone());
        companies.extend(page.value.companies.into_iter().map(cite));
        if !page.value.read_on {
            break;
        }
    }
    Ok(companies)
}
