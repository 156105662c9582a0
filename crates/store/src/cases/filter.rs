//! Which cases a list holds, and in which order.

use std::ops::Range;

use countersign_domain::{
    id::{CaseId, CompanyId, SupplierId},
    signal::Level,
};
use jiff::{Timestamp, civil::Date};
use serde::{Deserialize, Serialize};

use super::line::{Need, Stage};
use crate::sql::Sql;

#[derive(Clone, Debug, Default)]
pub struct CaseFilter {
    /// Words of the supplier, the sender, the subject, a number, the amount, an account or the id.
    pub search: String,
    pub level: Option<Level>,
    pub stage: Option<Stage>,
    pub need: Option<Need>,
    pub supplier_id: Option<SupplierId>,
    /// Lists those of these companies, and those whose company is not known. Empty for all.
    pub companies: Vec<CompanyId>,
    pub only_unseen: bool,
    /// Lists the undecided ones that this login has been handed, or asked about.
    pub with: Option<String>,
    /// Lists the undecided ones that are due on this day or before.
    pub due_by: Option<Date>,
    pub received: Option<Range<Timestamp>>,
    /// Lists the cases that came before the one with this id.
    pub after: Option<CaseId>,
    pub order: Order,
    pub skip: u32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Order {
    #[default]
    Newest,
    Oldest,
    Due,
    Amount,
    Supplier,
}

impl Order {
    pub const ALL: [Self; 5] =
        [Self::Newest, Self::Oldest, Self::Due, Self::Amount, Self::Supplier];

    /// The two engines differ on where nulls go.
    pub(super) fn clause(self) -> &'static str {
        match self {
            Self::Newest => " ORDER BY received_at DESC, id DESC",
            Self::Oldest => " ORDER BY received_at, id",
            Self::Due => " ORDER BY due_on NULLS LAST, received_at, id",
            Self::Amount => " ORDER BY size DESC NULLS LAST, received_at, id",
            Self::Supplier => {
                " ORDER BY LOWER(COALESCE(supplier_name, sender)) NULLS LAST, received_at, id"
            }
        }
    }
}

impl CaseFilter {
    pub(super) fn narrowing(&self, head: &'static str) -> Sql {
        let mut sql = Sql::new(head);
        sql.when(" AND level = ", self.level.map(Level::name))
            .when(" AND stage = ", self.stage.map(Stage::name))
            .when(" AND need = ", self.need.map(Need::name))
            .when(" AND supplier_id = ", self.supplier_id.as_deref())
            .when(" AND due_on <= ", self.due_by.map(|date| date.to_string()))
            .when(
                " AND received_at >= ",
                self.received.as_ref().map(|it| it.start.as_millisecond()),
            )
            .when(" AND received_at < ", self.received.as_ref().map(|it| it.end.as_millisecond()))
            .searching(&self.search);
        if self.need.is_some() || self.with.is_some() || self.due_by.is_some() {
            sql.push(" AND stage IN ").list([Stage::Open, Stage::Signed].map(Stage::name));
        }
        if let Some(login) = self.with.as_deref() {
            sql.push(" AND ").bind(login).push(" IN (assignee, asked)");
        }
        if self.only_unseen {
            sql.push(" AND unseen = 1");
        }
        if !self.companies.is_empty() {
            sql.push(" AND (company IS NULL OR company IN ");
            sql.list(self.companies.iter().map(CompanyId::as_str)).push(")");
        }
        if let Some(after) = self.after.as_deref() {
            sql.push(" AND (received_at, id) < (SELECT received_at, id FROM cases WHERE id = ");
            sql.bind(after).push(")");
        }
        sql
    }
}
