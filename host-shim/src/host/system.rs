//! The platform, folder and environment that a session sees.

use super::{Host, platform};
use crate::Access;
use crate::guest::imports::system::{self, Machine, Platform};

const TEMP_VARIABLES: [&str; 3] = ["TMPDIR", "TMP", "TEMP"];

impl Host {
    fn temp_path(&mut self) -> String {
        self.temp_folder.open().to_string_lossy().into_owned()
    }
}

impl system::Host for Host {
    fn describe(&mut self) -> Platform {
        let os = match std::env::consts::OS {
            "macos" => "darwin",
            "windows" => "win32",
            other => other,
        };
        let arch = match std::env::consts::ARCH {
            "x86_64" => "x64",
            "aarch64" => "arm64",
            other => other,
        };
        Platform { os: os.to_owned(), arch: arch.to_owned(), pid: std::process::id() }
    }

    fn describe_machine(&mut self) -> Option<Machine> {
        use sysinfo::{MemoryRefreshKind, RefreshKind, System};
        self.policy.check_read().ok()?;
        let memory =
            System::new_with_specifics(RefreshKind::nothing().with_memory(MemoryRefreshKind::nothing().with_ram()))
                .ok()?;
        let (load, identity) = (System::load_average().unwrap_or_default(), platform::identity());
        let kernel = match std::env::consts::OS {
            "macos" => "Darwin",
            "windows" => "Windows_NT",
            _ => "Linux",
        };
        Some(Machine {
            hostname: System::host_name().unwrap_or_default(),
            kernel: (
                kernel.to_owned(),
                System::kernel_version().unwrap_or_default(),
                identity.kernel_build,
                System::cpu_arch(),
            ),
            user: identity.user,
            uid: identity.uid,
            gid: identity.gid,
            home: dirs::home_dir().unwrap_or_default().to_string_lossy().into_owned(),
            processors: std::thread::available_parallelism().map_or(1, |count| count.get() as u32),
            total_memory: memory.total_memory(),
            free_memory: memory.available_memory(),
            uptime_seconds: System::uptime().unwrap_or_default(),
            load: (load.one, load.five, load.fifteen),
        })
    }

    fn working_directory(&mut self) -> String {
        self.policy.workspace().to_string_lossy().into_owned()
    }

    fn environment(&mut self) -> Vec<(String, String)> {
        if self.policy.access() == Access::Isolated {
            return Vec::new();
        }
        let temp_folder = self.temp_path();
        std::env::vars_os()
            .map(|(name, value)| (name.to_string_lossy().into_owned(), value.to_string_lossy().into_owned()))
            .filter(|(name, _)| !TEMP_VARIABLES.contains(&&**name))
            .chain(TEMP_VARIABLES.map(|name| (name.to_owned(), temp_folder.clone())))
            .collect()
    }

    fn variable(&mut self, name: String) -> Option<String> {
        match self.policy.access() {
            Access::Isolated => None,
            _ if TEMP_VARIABLES.contains(&&*name) => Some(self.temp_path()),
            _ => std::env::var_os(name).map(|value| value.to_string_lossy().into_owned()),
        }
    }

    fn command_line(&mut self) -> Option<Vec<String>> {
        self.command_line.clone()
    }

    fn may_exit(&mut self) -> bool {
        self.exit.is_some()
    }

    fn exit(&mut self, status: i32) {
        if let Some(exit) = self.exit {
            self.handles.clear();
            self.temp_folder.remove();
            exit(status);
        }
    }

    fn time_zone(&mut self) -> String {
        let named = std::env::var("TZ").ok().map(|name| name.trim_start_matches(':').to_owned());
        named
            .filter(|name| !name.is_empty())
            .or_else(|| iana_time_zone::get_timezone().ok())
            .unwrap_or_else(|| "UTC".to_owned())
    }
}
