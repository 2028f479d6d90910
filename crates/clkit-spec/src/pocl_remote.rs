//! How PoCL is told to use the devices of other machines.

const DEFAULT_PORT: u16 = 10998;

/// The server of one remote device.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Server {
    /// The variable that names the server, such as `POCL_REMOTE0_PARAMETERS`.
    pub variable: String,
    /// `HOST:PORT`, or `None` if the variable is empty or not set.
    pub address: Option<String>,
}

/// The server of each remote device that `POCL_DEVICES` asks for, in the order in which PoCL lists
/// those devices. `value_of` reads an environment variable.
pub fn servers(value_of: impl Fn(&str) -> Option<String>) -> Vec<Server> {
    let devices = value_of("POCL_DEVICES").unwrap_or_default();
    let server = |number| {
        let variable = format!("POCL_REMOTE{number}_PARAMETERS");
        let parameters = value_of(&variable).filter(|parameters| !parameters.is_empty());
        Server { variable, address: parameters.as_deref().map(address_in) }
    };
    (0..devices.split(' ').filter(|&device| device == "remote").count()).map(server).collect()
}

/// The parameters are `HOST[:PORT]/DEVICE[#PEER]`. The host of a virtual socket is `vsock:NUMBER`.
fn address_in(parameters: &str) -> String {
    let address = parameters.split(['/', '#']).next().unwrap_or_default();
    match address.trim_start_matches("vsock:").contains(':') && !address.ends_with(']') {
        true => address.to_owned(),
        false => format!("{address}:{DEFAULT_PORT}"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_address_is_taken_from_the_parameters() {
        assert_eq!(address_in("gpu1:7777/0#10.0.0.1"), "gpu1:7777");
        assert_eq!(address_in("gpu1/1"), "gpu1:10998");
        assert_eq!(address_in("[::1]/0"), "[::1]:10998");
        assert_eq!(address_in("vsock:3/0"), "vsock:3:10998");
    }

    #[test]
    fn only_remote_devices_are_counted() {
        let servers = servers(|name| match name {
            "POCL_DEVICES" => Some("cpu remote  remote".into()),
            "POCL_REMOTE0_PARAMETERS" => Some(String::new()),
            _ => Some(format!("{name}:1/0")),
        });
        let addresses: Vec<_> = servers.iter().map(|server| server.address.as_deref()).collect();
        assert_eq!(addresses, [None, Some("POCL_REMOTE1_PARAMETERS:1")]);
    }
}
