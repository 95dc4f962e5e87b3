//! What the CUDA provider needs of the machine, and which of that it lacks.

use itertools::Itertools;

/// Each with its libraries, as the pinned `onnxruntime-gpu` package names them.
const NEEDS: [(&str, &[&str]); 3] = if cfg!(windows) {
    [
        ("NVIDIA's driver", &["nvcuda.dll"]),
        ("CUDA 13", &["cudart64_13.dll", "cublas64_13.dll", "cublasLt64_13.dll"]),
        ("cuDNN 9", &["cudnn64_9.dll"]),
    ]
} else {
    [
        ("NVIDIA's driver", &["libcuda.so.1"]),
        ("CUDA 13", &["libcudart.so.13", "libcublas.so.13", "libcublasLt.so.13", "libcurand.so.10"]),
        ("cuDNN 9", &["libcudnn.so.9"]),
    ]
};

/// What to do about a provider that did not register.
pub fn advice() -> String {
    // SAFETY: these are the libraries that the provider would load itself, and nothing in them is called.
    advice_if(|name| unsafe { libloading::Library::new(name) }.is_ok())
}

fn advice_if(loads: impl Fn(&str) -> bool) -> String {
    let lacking = NEEDS.iter().filter_map(|(need, libraries)| {
        let absent = libraries.iter().filter(|library| !loads(library)).join(", ");
        (!absent.is_empty()).then(|| format!("{need} ({absent})"))
    });
    match lacking.collect_vec() {
        lacking if lacking.is_empty() => "the GPU runtime, which `citance models fetch --device cuda` sets up".into(),
        lacking => format!("what the system's loader does not find: {}", lacking.join("; ")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_names_just_what_is_missing() {
        let advice = advice_if(|name| !name.contains("cudnn"));
        assert!(advice.contains("cuDNN 9 (") && !advice.contains("CUDA 13") && !advice.contains("driver"), "{advice}");
        assert!(advice_if(|_| true).contains("models fetch --device cuda"));
    }
}
