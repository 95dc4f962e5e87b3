//! Finding ONNX Runtime's shared library, and installing it when there is none.

use std::env;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, anyhow, ensure};
use once_cell::sync::OnceCell;
use ort::environment::Environment;

const VERSION: &str = "1.30.0";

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
    let package = cache.join(format!("onnxruntime-{VERSION}"));
    let first_usable =
        || candidates(&package).find_map(|path| open(path).inspect_err(|error| tracing::debug!("{error:#}")).ok());
    let installed = || {
        ensure!(!offline, "--offline forbids installing it");
        // pip is slow to fail, so it gets one try.
        static TRIED: OnceCell<Result<(), String>> = OnceCell::new();
        TRIED
            .get_or_init(|| install(cache, &package, announce).map_err(|error| format!("{error:#}")))
            .clone()
            .map_err(anyhow::Error::msg)?;
        first_usable().with_context(|| format!("the copy in {} does not load", package.display()))
    };
    first_usable().map_or_else(installed, Ok).map_err(|error| {
        anyhow!(
            "ONNX Runtime was not found, and {error:#}. Quotes and drafts need it; key checks do not. \
             Run `citance doctor` online with Python and pip installed, or set ORT_DYLIB_PATH to the library"
        )
    })
}

fn open(path: PathBuf) -> Result<(PathBuf, Environment)> {
    let builder = ort::init_from(&path).map_err(|error| anyhow!("{error}"))?;
    Ok((path, builder.with_telemetry(false).build()?))
}

/// Beside the executable, in its Python environment, in our cache, then wherever the system's loader looks.
fn candidates(package: &Path) -> impl Iterator<Item = PathBuf> {
    let executable = env::current_exe().and_then(dunce::canonicalize).unwrap_or_default();
    let beside = executable.parent().unwrap_or(&executable);
    let prefix = beside.parent().unwrap_or(beside);
    let folders = [
        (beside, ""),
        (prefix, "lib/python3*/site-packages/onnxruntime/capi/"),
        (prefix, "Lib/site-packages/onnxruntime/capi/"),
        (package, "onnxruntime/capi/"),
    ];
    let patterns =
        folders.map(|(base, below)| format!("{}/{below}{NAMES}", glob::Pattern::escape(&base.to_string_lossy())));
    let system = PathBuf::from(NAMES.replace('*', ""));
    patterns.into_iter().flat_map(|pattern| glob::glob(&pattern)).flatten().flatten().chain([system])
}

/// Installs the pinned package. It appears whole or not at all, and only one process fetches it.
fn install(cache: &Path, package: &Path, announce: &dyn Fn(String)) -> Result<()> {
    fs::create_dir_all(cache).with_context(|| format!("{} cannot be created to install it in", cache.display()))?;
    let lock = File::create(cache.join("install.lock"))?;
    lock.lock()?;
    if package.exists() {
        return Ok(());
    }
    let python = ["python3", "python"].into_iter().find_map(|name| which::which_global(name).ok());
    let python = python.context("there is no Python to install it with")?;
    announce(format!("Installing ONNX Runtime {VERSION} with pip into {}", package.display()));
    let staging = tempfile::tempdir_in(cache)?;
    let output = Command::new(python)
        .args([
            "-m",
            "pip",
            "install",
            "--quiet",
            "--no-input",
            "--no-deps",
            "--no-compile",
            "--only-binary=:all:",
            "--retries=1",
        ])
        .args(["--target", "package"])
        .arg(format!("onnxruntime=={VERSION}"))
        // `python -m` imports from the working directory, which must not be a stranger's project.
        .current_dir(&staging)
        .stdin(Stdio::null())
        .output()
        .context("Python did not start")?;
    let complaint = String::from_utf8_lossy(&output.stderr);
    ensure!(
        output.status.success(),
        "pip could not install it ({})",
        complaint.trim().lines().last().unwrap_or("no reason given")
    );
    Ok(fs::rename(staging.path().join("package"), package)?)
}
