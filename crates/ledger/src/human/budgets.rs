//! Setting money aside at PayPal for an agent to propose a purchase from. None of it pays anyone.

use countersign_domain::{account::Account, id::CompanyId, money::Money, paypal::OUR_MARK};
use countersign_rails::{Failure, paypal::HoldRequest};
use countersign_store::random;
use serde_json::json;

use super::{Human, casework::supplier_called};
use crate::{
    ledger::Writer,
    people::Role,
    proposals::{Budget, BudgetState, unanswered},
    refusal::{Refusal, Result, require, stated},
    suppliers::VerifiedAccount,
};

impl Human {
    /// Makes PayPal's order, which the person then approves there. Asking twice gives one budget.
    pub async fn begin_budget(
        &self,
        company: CompanyId,
        supplier: &str,
        money: Money,
        purpose: &str,
    ) -> Result<Budget> {
        self.require(Role::Approver)?;
        self.require_company(Some(&company))?;
        let (paypal, purpose) =
            (self.ledger.settings.rails_of(&company).paypal()?, stated(purpose, "what it is for")?);
        let is_exact = money.amount.normalize().scale() <= money.currency.decimals_at_paypal();
        require(is_exact, format!("PayPal takes only whole amounts in {}.", money.currency))?;
        let supplier_id = supplier_called(&mut self.ledger.read().await?, supplier.trim()).await?;
        let on_file = VerifiedAccount::all_of(&mut self.ledger.read().await?, &supplier_id).await?;
        let (supplier, accounts) = on_file.ok_or(Refusal::NotFound("supplier"))?;
        require(!supplier.blocked, format!("{} is blocked for payment.", supplier.name))?;
        let mut accounts = accounts.iter().map(VerifiedAccount::account);
        let Some(account @ Account::PayPal(payee)) =
            accounts.rfind(|it| matches!(it, Account::PayPal(_)))
        else {
            let why = format!(
                "{} has no verified PayPal address. Add one on its page first.",
                supplier.name
            );
            return Err(Refusal::Conflict(why));
        };

        let id = random::hex::<8>();
        let (key, back) =
            (format!("{OUR_MARK}{id}"), format!("{}/budgets", self.ledger.settings.site()));
        let request =
            HoldRequest { key: &key, money: &money, payee, purpose: &purpose, back: &back };
        let (order_id, page) = paypal.ask_for_hold(&request).await.map_err(refusal)?;

        let mut writer = self.begin(Role::Approver).await?;
        let (by, at, state) =
            (self.user.name.clone(), writer.now(), BudgetState::ToApprove { page });
        let (supplier_id, account) = (supplier.id, account.clone());
        let budget =
            Budget { id, company, supplier_id, account, money, purpose, by, at, order_id, state };
        let is_repeat = |it: &Budget| {
            matches!(it.state, BudgetState::ToApprove { .. })
                && (&it.company, &it.account, &it.money, &it.purpose)
                    == (&budget.company, &budget.account, &budget.money, &budget.purpose)
        };
        if let Some(earlier) = Budget::unfinished(&mut writer).await?.into_iter().find(is_repeat) {
            return Ok(earlier);
        }
        writer.put(&budget).await?;
        let detail = json!({ "supplier": supplier.name, "money": budget.money.to_string(), "reason": budget.purpose });
        writer.audit(self.event("budget.begun", &budget.id, detail));
        writer.commit().await.map(|()| budget)
    }

    /// Once the person has approved its order at PayPal.
    pub async fn place_hold(&self, id: &str) -> Result<()> {
        let (writer, budget) = self.begin_on_budget(id).await?;
        drop(writer);
        if !matches!(budget.state, BudgetState::ToApprove { .. }) {
            return require(budget.is_open(), "This budget has ended. Begin another.");
        }
        let paypal = self.ledger.settings.rails_of(&budget.company).paypal()?;
        let hold_id =
            paypal.place_hold(&budget.order_id).await.map_err(|failure| match failure {
                Failure::Refused(why) => Refusal::Conflict(format!(
                    "Approve the budget at PayPal first, then try again. ({why})"
                )),
                unknown => unanswered(unknown),
            })?;

        // The hold is there now, so it goes on record even if the session has ended meanwhile.
        let mut writer = self.ledger.write().await?;
        let budget = Budget::numbered(&mut writer, id).await?;
        let state = match budget.state.clone() {
            BudgetState::ToApprove { .. } => {
                writer.audit(self.event(
                    "budget.held",
                    id,
                    json!({ "money": budget.money.to_string() }),
                ));
                BudgetState::Held { hold_id }
            }
            BudgetState::Freed { why } => BudgetState::ToFree { why },
            unchanged => unchanged,
        };
        writer.put(&Budget { state, ..budget }).await?;
        writer.commit().await
    }

    pub async fn end_budget(&self, id: &str) -> Result<()> {
        let (mut writer, budget) = self.begin_on_budget(id).await?;
        require(budget.is_open(), "This budget is spent or has ended already.")?;
        budget
            .end(&mut writer, &self.user.actor(), &format!("{} ended it.", self.user.name))
            .await?;
        writer.commit().await?;
        self.ledger.free_budgets().await
    }

    async fn begin_on_budget(&self, id: &str) -> Result<(Writer, Budget)> {
        let mut writer = self.begin(Role::Approver).await?;
        let budget = Budget::numbered(&mut writer, id).await?;
        self.require_company(Some(&budget.company)).map(|()| (writer, budget))
    }
}

fn refusal(failure: Failure) -> Refusal {
    match failure {
        Failure::Refused(why) => Refusal::Conflict(format!("{why}.")),
        unknown => unanswered(unknown),
    }
}
