//! A name server on loopback.

use hickory_resolver::proto::{
    op::{Message, OpCode, ResponseCode},
    rr::{Name, RData, Record, rdata::MX},
};
use tokio::net::UdpSocket;

pub(crate) enum Zone {
    Records(Vec<RData>),
    Fails(ResponseCode),
    Silent,
}

pub(crate) const NXDOMAIN: Zone = Zone::Fails(ResponseCode::NXDomain);
pub(crate) const SERVFAIL: Zone = Zone::Fails(ResponseCode::ServFail);

pub(crate) fn mx(exchange: &str) -> RData {
    RData::MX(MX::new(0, Name::from_ascii(exchange).unwrap()))
}

/// Answers as `zone` says for each name, and returns the `name_server` setting that reaches it.
pub(crate) async fn name_server(zone: impl Fn(&str) -> Zone + Send + 'static) -> String {
    let socket = UdpSocket::bind("127.0.0.1:0").await.unwrap();
    let setting = format!("name_server = '{}'", socket.local_addr().unwrap());
    tokio::spawn(async move {
        let mut packet = [0; 4096];
        while let Ok((length, peer)) = socket.recv_from(&mut packet).await {
            let request = Message::from_vec(&packet[..length]).unwrap();
            let query = &request.queries[0];
            let mut response = Message::response(request.metadata.id, OpCode::Query);
            response.metadata.recursion_available = true;
            response.add_query(query.clone());
            match zone(query.name().to_ascii().trim_end_matches('.')) {
                Zone::Records(records) => {
                    let wanted =
                        records.into_iter().filter(|data| data.record_type() == query.query_type());
                    response.add_answers(
                        wanted.map(|data| Record::from_rdata(query.name().clone(), 60, data)),
                    );
                }
                Zone::Fails(code) => response.metadata.response_code = code,
                Zone::Silent => continue,
            }
            socket.send_to(&response.to_vec().unwrap(), peer).await.unwrap();
        }
    });
    setting
}
