//! A list of cases as its address describes it. The browser remembers the last one, so that a case's
//! page leads back to it, and on to its next case.

use countersign_domain::{
    id::{CaseId, CompanyId, SupplierId},
    signal::Level,
};
use countersign_store::cases::{CaseFilter, Need, Order, Stage};
use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use super::{cookies::LIST, forms::decode, reply::Problem, visit::Visit};

pub(super) const PAGE: u32 = 50;

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct List {
    #[serde(skip_serializing_if = "String::is_empty")]
    pub(super) q: String,
    pub(super) stage: Option<Stage>,
    pub(super) level: Option<Level>,
    pub(super) need: Option<Need>,
    pub(super) supplier: Option<SupplierId>,
    pub(super) company: Option<CompanyId>,
    pub(super) with: Option<String>,
    pub(super) due_by: Option<Date>,
    pub(super) sort: Option<Order>,
    pub(super) after: Option<CaseId>,
    pub(super) skip: Option<u32>,
}

/// Where a case's page leads.
pub(super) struct Whereabouts {
    pub(super) back: String,
    pub(super) next: Option<CaseId>,
}

impl List {
    pub(super) fn needing(need: Need) -> Self {
        Self { need: Some(need), sort: Some(Order::Due), ..Self::default() }
    }

    pub(super) fn query(&self) -> String {
        serde_html_form::to_string(self).unwrap_or_default()
    }

    pub(super) fn address(&self) -> String {
        format!("/cases?{}", self.query())
    }

    pub(super) fn at_stage(&self, stage: Option<Stage>) -> Self {
        Self { stage, need: None, after: None, skip: None, ..self.clone() }
    }

    pub(super) fn is_narrowed(&self) -> bool {
        *self != Self { stage: self.stage, sort: self.sort, skip: self.skip, ..Self::default() }
    }

    pub(super) fn filter(&self, visit: &Visit) -> Result<CaseFilter, Problem> {
        visit.human.require_company(self.company.as_ref())?;
        let Self {
            q: search,
            stage,
            level,
            need,
            supplier: supplier_id,
            company,
            with,
            due_by,
            sort,
            after,
            skip,
        } = self.clone();
        let companies = company.map_or(visit.frame.limited_to.clone(), |id| vec![id]);
        let (order, skip) = (sort.unwrap_or_default(), skip.unwrap_or_default());
        Ok(CaseFilter {
            search,
            stage,
            level,
            need,
            supplier_id,
            companies,
            with,
            due_by,
            order,
            after,
            skip,
            ..CaseFilter::default()
        })
    }
}

impl Whereabouts {
    /// From the first page, which remembers no list, the next case is one that needs the same.
    pub(super) async fn of(
        visit: &Visit,
        case_id: &CaseId,
        need: Option<Need>,
    ) -> Result<Self, Problem> {
        let last = visit.cookies.get(LIST).and_then(|query| decode::<List>(query.as_bytes()).ok());
        let back = format!("{}#{case_id}", last.as_ref().map_or("/".into(), List::address));
        let filter = last.or(need.map(List::needing)).and_then(|list| list.filter(visit).ok());
        let Some(filter) = filter else { return Ok(Self { back, next: None }) };

        let cases = visit.read().await?.cases(&filter, (2 * PAGE).into()).await?;
        let (above, below) =
            cases.split_at(cases.iter().position(|it| it.id == *case_id).unwrap_or_default());
        let next = below.iter().chain(above).find(|it| it.id != *case_id && it.need.is_some());
        Ok(Self { back, next: next.map(|case| case.id.clone()) })
    }
}
