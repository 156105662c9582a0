//! The tools that ask outside services. The clients are in the look-ups crate.

use countersign_domain::{
    record::Receipts,
    tools::{
        domains::{LookUpDomain, SweepLookalikes, VerifyDkim},
        registries::{CheckVat, ScreenSanctions, SearchCompaniesHouse, SearchGleif, SearchWeb},
    },
};
use countersign_lookups::LookUp;

use super::{Reply, Resources, Serve};
use crate::notebook::Notebook;

macro_rules! served_by_lookups {
    ($($request:ty),*) => {$(
        impl Serve<$request> for Resources {
            async fn serve(&self, request: &$request, _: &Notebook, receipts: &mut Receipts) -> Reply<$request> {
                self.lookups.look_up(request, receipts).await
            }
        }
    )*};
}

served_by_lookups!(LookUpDomain, SweepLookalikes);
served_by_lookups!(CheckVat, ScreenSanctions, SearchCompaniesHouse, SearchGleif, SearchWeb);

impl Serve<VerifyDkim> for Resources {
    async fn serve(
        &self,
        _: &VerifyDkim,
        notebook: &Notebook,
        receipts: &mut Receipts,
    ) -> Reply<VerifyDkim> {
        self.lookups.verify_dkim(&notebook.arrival.original, receipts).await
    }
}
