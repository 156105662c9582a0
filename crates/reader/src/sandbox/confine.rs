//! Gives up what a parser does not need. Tesseract inherits all of it.

use rlimit::Resource;

use super::Confinement;
use crate::{Options, limits};

/// Processor seconds for one process. It bounds a tesseract whose parent was killed.
const PROCESSOR_SECONDS: u64 = 3_600;
/// A parser is always ready to run, and would keep the server's threads waiting while they hold the
/// store's lock. This leaves it about a sixth of a core that it has to share.
const NICENESS: i32 = 7;

pub(super) fn confine(options: &Options) -> Confinement {
    let limit = |resource: Resource, most: u64| {
        resource.get().and_then(|(_, hard)| resource.set(most.min(hard), most.min(hard))).is_ok()
    };
    // A core dump would put an invoice on the disk.
    limit(Resource::CORE, 0);
    limit(Resource::CPU, PROCESSOR_SECONDS);
    _ = rustix::process::nice(NICENESS);
    let memory = limit(Resource::AS, limits::MEMORY_BYTES) && cfg!(target_os = "linux");
    Confinement { memory, files: system::deny_files(options), network: system::deny_network() }
}

#[cfg(not(target_os = "linux"))]
mod system {
    pub(super) fn deny_files(_: &crate::Options) -> bool {
        false
    }

    pub(super) fn deny_network() -> bool {
        false
    }
}

#[cfg(target_os = "linux")]
mod system {
    use std::{env, path::PathBuf};

    use landlock::{
        ABI, Access, AccessFs, Ruleset, RulesetAttr, RulesetCreatedAttr, RulesetError,
        RulesetStatus, Scope, path_beneath_rules,
    };
    use seccompiler::{BpfProgram, SeccompAction, SeccompFilter};

    use crate::{Options, picture::ocr};

    /// Older kernels enforce as much of this as they know.
    const LANDLOCK: ABI = ABI::V6;
    /// What tesseract loads, below the root, `/usr` and wherever it is installed.
    const OCR_FOLDERS: [&str; 5] =
        ["lib", "lib64", "share/tessdata", "share/tesseract", "share/tesseract-ocr"];
    /// The network, other processes, and the changes to a file that Landlock does not cover.
    const DENIED: &[i64] = &[
        libc::SYS_socket,
        libc::SYS_connect,
        libc::SYS_bind,
        libc::SYS_sendto,
        libc::SYS_sendmsg,
        libc::SYS_sendmmsg,
        libc::SYS_io_uring_setup,
        libc::SYS_ptrace,
        libc::SYS_process_vm_readv,
        libc::SYS_process_vm_writev,
        libc::SYS_pidfd_getfd,
        libc::SYS_bpf,
        libc::SYS_keyctl,
        libc::SYS_unshare,
        libc::SYS_truncate,
        libc::SYS_fchmod,
        libc::SYS_fchmodat,
        libc::SYS_fchown,
        libc::SYS_fchownat,
        #[cfg(target_arch = "x86_64")]
        libc::SYS_chmod,
        #[cfg(target_arch = "x86_64")]
        libc::SYS_chown,
        #[cfg(target_arch = "x86_64")]
        libc::SYS_lchown,
    ];
    /// Set in a call's number, this asks for the same call by the x32 convention.
    const X32: i64 = 0x4000_0000;

    pub(super) fn deny_files(options: &Options) -> bool {
        let readable = if options.ocr { ocr_paths() } else { Vec::new() };
        let restrict = || -> Result<_, RulesetError> {
            let ruleset = Ruleset::default()
                .handle_access(AccessFs::from_all(LANDLOCK))?
                .scope(Scope::from_all(LANDLOCK))?
                .create()?;
            let ruleset =
                ruleset.add_rules(path_beneath_rules(readable, AccessFs::from_read(LANDLOCK)))?;
            ruleset
                .add_rules(path_beneath_rules(["/dev/null"], AccessFs::WriteFile))?
                .restrict_self()
        };
        restrict().is_ok_and(|status| status.ruleset != RulesetStatus::NotEnforced)
    }

    fn ocr_paths() -> Vec<PathBuf> {
        let search = env::var_os("PATH").unwrap_or_default();
        let Some(program) = env::split_paths(&search)
            .find_map(|folder| folder.join(ocr::PROGRAM).canonicalize().ok())
        else {
            return Vec::new();
        };
        let prefixes =
            ["/".as_ref(), "/usr".as_ref()].into_iter().chain(program.ancestors().nth(2));
        let mut paths: Vec<_> = prefixes
            .flat_map(|prefix: &std::path::Path| OCR_FOLDERS.map(|folder| prefix.join(folder)))
            .collect();
        paths.extend(env::var_os(ocr::DATA_VARIABLE).map(PathBuf::from));
        paths.extend([program, "/etc/ld.so.cache".into()]);
        paths
    }

    pub(super) fn deny_network() -> bool {
        let install = || -> Result<(), seccompiler::Error> {
            let calls =
                DENIED.iter().flat_map(|&call| [call, call | X32]).map(|call| (call, Vec::new()));
            let refusal = SeccompAction::Errno(libc::EPERM.unsigned_abs());
            let filter = SeccompFilter::new(
                calls.collect(),
                SeccompAction::Allow,
                refusal,
                env::consts::ARCH.try_into()?,
            )?;
            seccompiler::apply_filter_all_threads(&BpfProgram::try_from(filter)?)
        };
        install().is_ok()
    }
}
