//! Purchase orders, and what has been billed under them.

use countersign_domain::{
    digest::sha256,
    invoice::PastInvoice,
    order::{Order, same_order},
    tools::records::ReadOrder,
};
use serde_json::json;

use super::{
    Reader, Result, Writer,
    history::{Horizon, by_id, order_column},
    sql,
    sql::Sql,
};

/// Weekly bills under one order for twenty years.
const MOST_BILLS: i64 = 1000;

impl Reader {
    /// As [`ReadOrder`] describes.
    pub async fn ordered(
        &mut self,
        asked: &ReadOrder,
        horizon: Horizon,
    ) -> Result<Option<(Vec<Order>, Vec<PastInvoice>)>> {
        let any: Vec<(String,)> =
            Sql::new("SELECT id FROM orders LIMIT 1").fetch(self.connection()).await?;
        if any.is_empty() {
            return Ok(None);
        }
        let key = order_column(&asked.number);
        let mut sql = Sql::new("SELECT body FROM orders WHERE order_key = ");
        sql.bind(key.as_str()).push(" ORDER BY id");
        let parse = |(body,): (String,)| serde_json::from_str(&body);
        let rows = sql.fetch(self.connection()).await?;
        let mut orders: Vec<Order> = rows.into_iter().map(parse).collect::<Result<_, _>>()?;
        orders.retain(|order| same_order(&order.number, &asked.number));

        let ids = self.ids_of(&asked.supplier_id).await?;
        let mut sql =
            Sql::new("SELECT body FROM past_invoices WHERE order_key <> '' AND order_key = ");
        sql.bind(key).push(" AND payee IN ").list(ids.iter().map(|id| by_id(id)));
        sql.push(" AND arrival < ").bind(horizon.arrival);
        if let Some(day) = horizon.paid_before {
            sql.push(" AND (arrival > 0 OR issue_date < ").bind(day.to_string()).push(")");
        }
        sql.push(" ORDER BY arrival, id").limit(MOST_BILLS);
        let mut billed = self.fetch_past(sql).await?;
        billed.retain(|bill| bill.order_number.iter().any(|it| same_order(it, &asked.number)));
        billed.iter_mut().for_each(|bill| bill.supplier_id = Some(asked.supplier_id.clone()));
        Ok(Some((orders, billed)))
    }
}

impl Writer {
    /// An order replaces the one with its key, or else with its number and supplier. Returns how
    /// many are new or changed.
    pub async fn save_orders(&mut self, orders: &[(Option<String>, Order)]) -> Result<u64> {
        let row = |(key, order): &(Option<String>, Order)| {
            let name = order.supplier_name.as_ref().filter(|_| order.supplier_id.is_none());
            let own = || sha256(json!([order.number, order.supplier_id, name]).to_string());
            Ok([
                key.clone().unwrap_or_else(own).into(),
                order_column(&order.number).into(),
                serde_json::to_string(order)?.into(),
            ])
        };
        let rows = orders.iter().map(row).collect::<Result<_>>()?;
        let replace = "ON CONFLICT (id) DO UPDATE SET body = excluded.body WHERE orders.body <> excluded.body";
        sql::insert(self.connection(), "INSERT INTO orders", rows, replace).await
    }
}
