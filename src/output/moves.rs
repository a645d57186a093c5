//! Moves files into place and out of it, with the same result on Windows as elsewhere.

use std::fs;
use std::io;
use std::path::Path;
use std::time::Duration;
use tempfile::TempPath;

/// The pauses between attempts to move a file that is in use, about two seconds in all.
const PAUSES_MS: [u64; 8] = [8, 16, 32, 64, 128, 256, 512, 1024];

pub fn rename(from: &Path, to: &Path) -> io::Result<()> {
    patiently(|| fs::rename(from, to))
}

/// Changes the case of a name. Some disks ignore such a rename, so it goes by way of a third name.
pub fn respell(from: &Path, to: &Path) -> io::Result<()> {
    let between = from.with_added_extension("renaming");
    rename(from, &between)?;
    rename(&between, to).or_else(|_| rename(&between, from))
}

/// Puts `temporary` at `place`, with the permissions of the file that it replaces.
pub fn replace(mut temporary: TempPath, place: &Path) -> io::Result<()> {
    let old = place.metadata().ok().map(|old| old.permissions());
    let permit = |path: &Path| old.clone().map_or(Ok(()), |old| fs::set_permissions(path, old));
    permit(&temporary)?;
    unprotect(place);
    if let Err(error) = rename(&temporary, place) {
        discard(temporary);
        _ = permit(place);
        return Err(error);
    }
    temporary.disable_cleanup(true);
    Ok(())
}

/// Puts `temporary` at `place`, unless something is there.
pub fn create(temporary: TempPath, place: &Path) -> io::Result<()> {
    let mut waiting = Some(temporary);
    patiently(|| {
        let temporary = waiting.take().expect("each failure hands it back");
        temporary.persist_noclobber(place).map_err(|failure| {
            waiting = Some(failure.path);
            failure.error
        })
    })
}

pub fn discard(temporary: TempPath) {
    unprotect(&temporary);
}

/// Windows neither replaces nor deletes a read-only file. Other systems ask only its folder.
fn unprotect(path: &Path) {
    if cfg!(windows)
        && let Ok(mut permissions) = path.metadata().map(|it| it.permissions())
        && permissions.readonly()
    {
        #[expect(clippy::permissions_set_readonly_false, reason = "it clears one flag on Windows")]
        permissions.set_readonly(false);
        _ = fs::set_permissions(path, permissions);
    }
}

/// Windows moves no file that a program holds open, as virus scanners do for a moment after a write.
fn patiently(mut attempt: impl FnMut() -> io::Result<()>) -> io::Result<()> {
    const ACCESS_DENIED: i32 = 5;
    const SHARING_VIOLATION: i32 = 32;
    let mut pauses = PAUSES_MS.into_iter().map(Duration::from_millis);
    loop {
        let Err(error) = attempt() else { return Ok(()) };
        if !cfg!(windows)
            || !matches!(error.raw_os_error(), Some(ACCESS_DENIED | SHARING_VIOLATION))
        {
            return Err(error);
        }
        let Some(pause) = pauses.next() else {
            return Err(io::Error::other(format!("{error}; another program may have it open")));
        };
        std::thread::sleep(pause);
    }
}
