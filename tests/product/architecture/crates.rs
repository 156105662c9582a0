//! Which crate may depend on which. Cargo itself refuses a cycle.

use super::workspace::CRATES;

/// The crates through which `from` depends on `to`, both included.
fn route<'a>(from: &'a str, to: &str) -> Option<Vec<&'a str>> {
    if from == to {
        return Some(vec![from]);
    }
    let rest = CRATES[from].dependencies.iter().find_map(|next| route(next, to))?;
    Some([vec![from], rest].concat())
}

fn assert_none_reaches(crates: &[&str], forbidden: &str) {
    assert!(CRATES.contains_key(forbidden), "there is no crate called {forbidden}");
    let routes = crates.iter().filter_map(|from| route(from, forbidden));
    let routes: Vec<_> = routes.map(|route| route.join(" -> ")).collect();
    assert!(routes.is_empty(), "these must not depend on {forbidden}: {routes:#?}");
}

#[test]
fn readers_clients_and_the_store_know_nothing_of_the_agents() {
    let below = [
        "reader",
        "lookups",
        "models",
        "erp",
        "connectors",
        "identity",
        "rails",
        "paper",
        "policy",
        "store",
    ];
    assert_none_reaches(&below, "agents");
}

#[test]
fn nothing_that_faces_outsiders_depends_on_the_ledger() {
    assert_none_reaches(
        &["fleet", "inboxes", "outbox", "api", "metrics", "store", "agents"],
        "ledger",
    );
}

#[test]
fn a_dependency_is_found_through_another_crate() {
    assert_eq!(route("metrics", "domain").unwrap().last_chunk(), Some(&["store", "domain"]));
}
