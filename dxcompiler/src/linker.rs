//! `IDxcLinker`.

use std::collections::HashMap;

use hlslc_dxil::Container;

use crate::blob::Blob;
use crate::com::{
    self, Array, Class, Com, Error, Interface, Lent, Out, Outcome, Shared, Wide, interface,
};
use crate::includes::ClientFiles;
use crate::result::Outputs;
use crate::{arguments, compiler, ids};

#[derive(Default)]
pub struct Linker {
    libraries: Shared<HashMap<String, Blob>>,
}

impl Class for Linker {
    const INTERFACES: &[Interface<Self>] = &[interface!([ids::LINKER] Self::register, Self::link)];
}

impl Linker {
    fn register(&self, name: Wide, library: Lent<com::Blob>) -> Outcome {
        let (name, library) = (name.get().ok_or(Error::INVALID_ARGUMENT)?, library.get()?);
        let mut libraries = self.libraries.lock();
        let is_container = Container::open(library.bytes()).is_some();
        Error::INVALID_ARGUMENT.unless(is_container && !libraries.contains_key(&name))?;
        libraries.insert(name, library.clone());
        Ok(())
    }

    #[expect(clippy::too_many_arguments, reason = "DXC's headers decide")]
    fn link(
        &self,
        entry_point: Wide,
        profile: Wide,
        names: Array<Wide>,
        name_count: u32,
        arguments: Array<Wide>,
        count: u32,
        out: Out<Com>,
    ) -> Outcome {
        let (names, registered) = (names.strings(name_count), self.libraries.lock().clone());
        Error::INVALID_ARGUMENT.unless(!names.is_empty())?;
        if let Some(name) = names.iter().find(|&name| !registered.contains_key(name)) {
            let message = format!("no library is registered as '{name}'");
            return out.set(Com::new(Outputs::failure(Error::FAIL, message)));
        }
        let libraries =
            Vec::from_iter(names.iter().map(|it| (it.as_str(), registered[it].bytes())));
        let all = arguments::build(
            [None, entry_point.get(), profile.get()],
            arguments.strings(count),
            &[],
        );
        let link = |line: &hlslc::CommandLine| hlslc::link(&libraries, &line.options);
        out.set(Com::new(compiler::run(&all, &ClientFiles(None), true, link)))
    }
}
