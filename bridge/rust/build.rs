//! Puts liboqs and our data in `OUT_DIR`, from where maturin adds them to the wheel.

use std::{env, fs, os::unix::fs::symlink, path::Path, process::Command};

fn main() {
    println!("cargo::rerun-if-changed=liboqs");
    println!("cargo::rerun-if-env-changed=PQV2X_FOR_THIS_MACHINE");
    if env::var_os("CARGO_FEATURE_BUNDLED_LIBOQS").is_none() {
        return;
    }
    let out_dir = env::var("OUT_DIR").expect("cargo sets OUT_DIR");
    // Linked here and not in the repository, as Git for Windows makes no links.
    for folder in ["omnetpp_project", "sumo_scenarios"] {
        let link = Path::new(&out_dir).join(folder);
        let _ = fs::remove_file(&link);
        let checkout = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
        symlink(checkout.join(folder), link).expect("OUT_DIR can hold a link");
    }
    let status = Command::new("cmake")
        .arg(format!("-DCOPY_TO={out_dir}"))
        .args(["-P", "liboqs/build.cmake"])
        .status()
        .expect("cmake must be on PATH to build liboqs");
    assert!(
        status.success(),
        "liboqs did not build: see the output above"
    );
}
