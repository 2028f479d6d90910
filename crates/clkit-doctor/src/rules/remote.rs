//! PoCL-Remote, when it cannot use its server.

use clkit_host::message;
use clkit_host::message::Message;

use super::{evidence, severity};
use crate::finding::Finding;
use crate::snapshot::{Driver, Reach, RemoteServer, Snapshot};

pub(super) fn finding(snapshot: &Snapshot, driver: &Driver, who: &Message) -> Option<Finding> {
    let trial = driver.trial.as_ref().filter(|_| driver.is_pocl_without_device())?;
    let servers = &snapshot.remote_servers;
    // A server that answers is suspected only if PoCL works without it.
    let works_without =
        driver.harmful_variables().is_some_and(|names| names.iter().any(|it| it == "POCL_DEVICES"));
    let unreachable = servers.iter().find(|server| server.reach != Reach::Connected);
    let RemoteServer { variable, address, reach } =
        unreachable.or(servers.first().filter(|_| works_without))?;
    let (summary, advice) = match reach {
        Reach::Unnamed => (
            message!(
                "{who} is told to use a remote server, but {variable} names none",
                who,
                variable
            ),
            message!("set {variable} to HOST:PORT/DEVICE, such as 10.0.0.2:10998/0", variable),
        ),
        Reach::Failed(error) => (
            message!(
                "{who} has no device, and its remote server {address} cannot be reached: {error}",
                who,
                address,
                error
            ),
            message!(
                "start `pocld` on that server, and check the address in {variable} and any firewall",
                variable
            ),
        ),
        // PoCL does not say which of several servers it cannot use.
        Reach::Connected if servers.len() > 1 => (
            message!(
                "{who} has no device, though each of its remote servers accepts connections",
                who
            ),
            message!(
                "try each server alone; check that `pocld` is what listens there, that it has the \
                 device that you named, and that it has the version of this PoCL"
            ),
        ),
        Reach::Connected => (
            message!(
                "{who} gets no device from its remote server {address}, which accepts connections",
                who,
                address
            ),
            message!(
                "check that `pocld` is what listens there, that it has the device that {variable} \
                 names, and that this PoCL has the same version and was built with its remote client",
                variable
            ),
        ),
    };
    let names = ["POCL_DEVICES"].into_iter().chain(servers.iter().map(|it| &*it.variable));
    let settings = names.filter_map(|name| Some(format!("{name}={}", snapshot.variable(name)?)));
    let is_in_summary = |it: &RemoteServer| {
        it.variable == *variable && (unreachable.is_some() || servers.len() == 1)
    };
    let others = servers.iter().filter(|it| !is_in_summary(it)).map(state_of);
    let all_or_none = message!("PoCL lists no device unless it can use every server");
    let local = message!("with POCL_DEVICES unset, it works on this machine's own devices");
    Some(
        Finding::new("remote-server", severity::of_trial(snapshot, trial), summary)
            .evidence(settings.map(Message::verbatim))
            .evidence(others.chain((servers.len() > 1).then_some(all_or_none)))
            .evidence(trial.faults.first().map(|fault| message!("it {fault}", fault)))
            .evidence(evidence::details(trial).into_iter().chain(works_without.then_some(local)))
            .advice(advice)
            .restores_device_if(true),
    )
}

fn state_of(RemoteServer { variable, address, reach }: &RemoteServer) -> Message {
    match reach {
        Reach::Unnamed => message!("{variable} names no server", variable),
        Reach::Failed(error) => message!("{address} cannot be reached: {error}", address, error),
        Reach::Connected => message!("{address} accepts connections", address),
    }
}
