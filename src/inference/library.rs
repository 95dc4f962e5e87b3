//! Finding ONNX Runtime's shared library, and installing it when there is none.

use std::env;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, anyhow, bail, ensure};
use itertools::Itertools;
use once_cell::sync::OnceCell;
use ort::environment::Environment;

const VERSION: &str = "1.30.0";
const FOR_CPU: &str = "onnxruntime";
pub(super) const FOR_CUDA: &str = "onnxruntime-gpu";
/// One that the package is published for. We take only its library, so the Python that runs pip can be any.
const PYTHON_VERSION: &str = "3.12";
const INTERPRETERS: [&str; 3] = ["python3", "python", "py"];

/// The library's name and those of its versions, as a glob pattern.
const NAMES: &str = if cfg!(windows) {
    "onnxruntime.dll"
} else if cfg!(target_os = "macos") {
    "libonnxruntime.*dylib"
} else {
    "libonnxruntime.so*"
};

/// Loads the first library that works, and says which it was. A process can hold only one.
pub(super) fn load(cache: &Path, offline: bool, announce: &dyn Fn(String)) -> Result<(PathBuf, Environment)> {
    static LOADED: OnceCell<(PathBuf, Environment)> = OnceCell::new();
    LOADED.get_or_try_init(|| find(cache, offline, announce)).cloned()
}

fn find(cache: &Path, offline: bool, announce: &dyn Fn(String)) -> Result<(PathBuf, Environment)> {
    if let Some(path) = env::var_os("ORT_DYLIB_PATH").filter(|path| !path.is_empty()) {
        return open(path.into()).context("ORT_DYLIB_PATH does not name a usable ONNX Runtime");
    }
    let first_usable =
        || candidates(cache).find_map(|path| open(path).inspect_err(|error| tracing::debug!("{error:#}")).ok());
    let installed = || {
        ensure!(!offline, "--offline forbids installing it");
        // pip is slow to fail, so it gets one try.
        static TRIED: OnceCell<Result<(), String>> = OnceCell::new();
        TRIED
            .get_or_init(|| install(cache, FOR_CPU, announce).map_err(|error| format!("{error:#}")))
            .clone()
            .map_err(anyhow::Error::msg)?;
        first_usable().with_context(|| format!("the copy in {} does not load", folder_of(cache, FOR_CPU).display()))
    };
    first_usable().map_or_else(installed, Ok).map_err(|error| {
        let advice = advice(env::consts::OS, env::consts::ARCH);
        anyhow!("ONNX Runtime was not found, and {error:#}. Quotes and drafts need it; key checks do not. {advice}")
    })
}

fn open(path: PathBuf) -> Result<(PathBuf, Environment)> {
    let builder = ort::init_from(&path).map_err(|error| anyhow!("{error}"))?;
    Ok((path, builder.with_telemetry(false).build()?))
}

fn folder_of(cache: &Path, package: &str) -> PathBuf {
    cache.join(format!("{package}-{VERSION}"))
}

/// The GPU's, if that was set up. Then beside the executable, in its Python environment, in our cache, and wherever
/// the system's loader looks.
fn candidates(cache: &Path) -> impl Iterator<Item = PathBuf> {
    let executable = env::current_exe().and_then(dunce::canonicalize).unwrap_or_default();
    let beside = executable.parent().unwrap_or(&executable);
    let prefix = beside.parent().unwrap_or(beside);
    let [for_cuda, for_cpu] = [FOR_CUDA, FOR_CPU].map(|package| folder_of(cache, package));
    let folders = [
        (&*for_cuda, "onnxruntime/capi/"),
        (beside, ""),
        (prefix, "lib/python3*/site-packages/onnxruntime/capi/"),
        (prefix, "Lib/site-packages/onnxruntime/capi/"),
        (&for_cpu, "onnxruntime/capi/"),
    ];
    let patterns =
        folders.map(|(base, below)| format!("{}/{below}{NAMES}", glob::Pattern::escape(&base.to_string_lossy())));
    let system = PathBuf::from(NAMES.replace('*', ""));
    patterns.into_iter().flat_map(|pattern| glob::glob(&pattern)).flatten().flatten().chain([system])
}

/// Installs the pinned package. It appears whole or not at all, and only one process fetches it.
pub(super) fn install(cache: &Path, package: &str, announce: &dyn Fn(String)) -> Result<()> {
    let folder = folder_of(cache, package);
    fs::create_dir_all(cache).with_context(|| format!("{} cannot be created to install it in", cache.display()))?;
    let lock = File::create(cache.join("install.lock"))?;
    lock.lock()?;
    if folder.exists() {
        return Ok(());
    }
    let pythons = INTERPRETERS.iter().filter_map(|name| which::which_global(name).ok()).unique().collect_vec();
    ensure!(!pythons.is_empty(), "there is no Python to install it with");
    announce(format!("Installing ONNX Runtime {VERSION} with pip into {}", folder.display()));
    // One may lack pip, or be the stub that Windows has in Python's place.
    let mut complaints = Vec::new();
    for python in pythons {
        let staging = tempfile::tempdir_in(cache)?;
        match pip_install(&python, package, staging.path()) {
            Ok(()) => return Ok(fs::rename(staging.path().join("package"), folder)?),
            Err(error) => complaints.push(format!("{error:#}")),
        }
    }
    bail!("pip could not install it ({})", complaints.iter().unique().join("; "))
}

/// Puts the package into `package` in the folder.
fn pip_install(python: &Path, package: &str, folder: &Path) -> Result<()> {
    let output = Command::new(python)
        .args(["-m", "pip", "install", "--quiet", "--no-input", "--no-deps", "--no-compile", "--retries=1"])
        .args(["--only-binary=:all:", "--python-version", PYTHON_VERSION, "--target", "package"])
        .arg(format!("{package}=={VERSION}"))
        // `python -m` imports from the working directory, which must not be a stranger's project.
        .current_dir(folder)
        .stdin(Stdio::null())
        .output()
        .with_context(|| format!("{} did not start", python.display()))?;
    let complaint = String::from_utf8_lossy(&output.stderr);
    ensure!(output.status.success(), "{}", complaint.trim().lines().last().unwrap_or("no reason given"));
    Ok(())
}

/// What the user can do on this kind of machine.
fn advice(system: &str, processor: &str) -> &'static str {
    match (system, processor) {
        ("macos", "x86_64") => {
            "It is no longer published for Intel Macs: install it with `brew install onnxruntime`, or build it, and set \
             ORT_DYLIB_PATH to libonnxruntime.dylib"
        }
        ("macos", _) => {
            "It needs macOS 14 or later. Run `citance doctor` online with Python and pip installed, or set \
             ORT_DYLIB_PATH to the library"
        }
        ("windows", _) => {
            "It needs the Microsoft Visual C++ Redistributable. Run `citance doctor` online with that, Python and pip \
             installed, or set ORT_DYLIB_PATH to the library"
        }
        _ => "Run `citance doctor` online with Python and pip installed, or set ORT_DYLIB_PATH to the library",
    }
}
