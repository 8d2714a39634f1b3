//! `IDxcUtils`, and the older `IDxcLibrary`.

use hlslc_dxil::{Container, as_container};

use crate::arguments::{self, Arguments};
use crate::blob::Blob;
use crate::com::{
    self, Address, Allocator, Array, Buffer, Class, Com, Data, Define, Error, Guid, Interface,
    Lent, Memory, Out, Outcome, Wide, interface,
};
use crate::includes::DefaultHandler;
use crate::stream::Stream;
use crate::{ids, reflection};

pub struct Utils;

impl Class for Utils {
    const INTERFACES: &[Interface<Self>] = &[
        interface!(
            [ids::UTILS]
            Self::slice, Self::pin, Self::adopt, Self::copy, Self::load_file, Self::stream,
            Self::include_handler, Self::as_utf8, Self::as_wide, Self::container_part,
            Self::reflect, Self::build_arguments, Self::debug_file_contents,
        ),
        interface!(
            [ids::LIBRARY]
            Self::set_allocator, Self::slice, Self::load_file, Self::pin, Self::copy, Self::adopt,
            Self::include_handler, Self::stream, Self::as_utf8, Self::as_wide,
        ),
    ];
}

impl Utils {
    fn set_allocator(&self, _: Lent<Allocator>) -> Outcome {
        Err(Error::NOT_IMPLEMENTED)
    }

    fn slice(&self, blob: Lent<com::Blob>, offset: u32, length: u32, out: Out<Blob>) -> Outcome {
        out.set(blob.get()?.slice(offset as usize, length as usize)?)
    }

    fn pin(&self, data: Data, size: u32, code_page: u32, out: Out<Blob>) -> Outcome {
        out.set(Blob::encoded(Memory::of_client(data, size, None), code_page))
    }

    fn adopt(
        &self,
        data: Data,
        owner: Lent<Allocator>,
        size: u32,
        page: u32,
        out: Out<Blob>,
    ) -> Outcome {
        out.set(Blob::encoded(Memory::of_client(data, size, Some(owner.get()?.clone())), page))
    }

    fn copy(&self, data: Data, size: u32, code_page: u32, out: Out<Blob>) -> Outcome {
        out.set(Blob::copied(data.get(size as usize), code_page))
    }

    fn load_file(&self, path: Wide, code_page: Option<&u32>, out: Out<Blob>) -> Outcome {
        let bytes = std::fs::read(path.get().ok_or(Error::POINTER)?).map_err(|error| {
            const FROM_SYSTEM: u32 = 0x8007_0000;
            error
                .raw_os_error()
                .map_or(Error::FAIL, |code| Error(FROM_SYSTEM | code as u32 & 0xffff))
        })?;
        out.set(match code_page {
            Some(&code_page) => Blob::encoded(bytes.into(), code_page),
            None => Blob::binary(bytes),
        })
    }

    fn stream(&self, blob: Lent<com::Blob>, out: Out<Com>) -> Outcome {
        out.set(Com::new(Stream::over(blob.get()?.clone())))
    }

    fn include_handler(&self, out: Out<Com>) -> Outcome {
        out.set(Com::new(DefaultHandler))
    }

    fn as_utf8(&self, blob: Lent<com::Blob>, out: Out<Blob>) -> Outcome {
        out.set(Blob::utf8(blob.get()?.text()))
    }

    fn as_wide(&self, blob: Lent<com::Blob>, out: Out<Blob>) -> Outcome {
        out.set(Blob::wide(&String::from_utf8_lossy(&blob.get()?.text())))
    }

    fn container_part(
        &self,
        shader: Option<&Buffer>,
        name: u32,
        data: Out<Address>,
        size: Out<u32>,
    ) -> Outcome {
        let bytes = shader.ok_or(Error::INVALID_ARGUMENT)?.bytes();
        let container = Container::open(bytes).ok_or(Error::CONTAINER_INVALID)?;
        let part = container.part(&name.to_le_bytes()).ok_or(Error::MISSING_PART)?;
        data.set(Address::of(part)).and(size.set(part.len() as u32))
    }

    fn reflect(&self, data: Option<&Buffer>, id: Option<&Guid>, out: Out<Com>) -> Outcome {
        let bytes = as_container(data.ok_or(Error::INVALID_ARGUMENT)?.bytes());
        reflection::of(&Container::open(&bytes).ok_or(Error::INVALID_ARGUMENT)?)?.give_as(id, out)
    }

    #[expect(clippy::too_many_arguments, reason = "DXC's headers decide")]
    fn build_arguments(
        &self,
        name: Wide,
        entry_point: Wide,
        profile: Wide,
        arguments: Array<Wide>,
        count: u32,
        defines: Array<Define>,
        define_count: u32,
        out: Out<Com>,
    ) -> Outcome {
        let (list, named) = (Arguments::default(), [name.get(), entry_point.get(), profile.get()]);
        list.add(arguments::build(
            named,
            arguments.strings(count),
            defines.get(define_count as usize),
        ))?;
        out.set(Com::new(list))
    }

    fn debug_file_contents(
        &self,
        file: Lent<com::Blob>,
        hash: Out<Blob>,
        container: Out<Blob>,
    ) -> Outcome {
        let (digest, contents) = hlslc_dxil::pdb::open(file.get()?.bytes()).ok_or(Error::FAIL)?;
        hash.offer(Blob::binary(digest));
        container.set(Blob::binary(contents))
    }
}
