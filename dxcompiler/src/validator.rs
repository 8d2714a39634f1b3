//! `IDxcValidator`.

use hlslc_dxil::Container;

use crate::blob::Blob;
use crate::com::{self, Buffer, Class, Com, Error, Interface, Lent, Out, Outcome, interface};
use crate::ids;
use crate::result::{Outputs, kind};
use crate::version::Versioned;

const IN_PLACE: u32 = 1;
const ROOT_SIGNATURE_ONLY: u32 = 2;
const MODULE_ONLY: u32 = 4;

pub struct Validator;

impl Class for Validator {
    const INTERFACES: &[Interface<Self>] = &[
        interface!([ids::VALIDATOR, ids::VALIDATOR_2] Self::validate, Self::validate_with_debug),
        Self::NUMBERS,
    ];
}

impl Versioned for Validator {}

impl Validator {
    fn validate(&self, shader: Lent<com::Blob>, flags: u32, out: Out<Com>) -> Outcome {
        Error::INVALID_ARGUMENT.unless(flags <= MODULE_ONLY)?;
        out.set(Com::new(validate(shader.get()?.clone(), flags)))
    }

    /// DXC takes positions for its messages from the debug information. Ours have none.
    fn validate_with_debug(
        &self,
        shader: Lent<com::Blob>,
        flags: u32,
        _: Option<&Buffer>,
        out: Out<Com>,
    ) -> Outcome {
        self.validate(shader, flags, out)
    }
}

/// Its product is the container, signed.
fn validate(mut shader: Blob, flags: u32) -> Outputs {
    if flags == MODULE_ONLY {
        return Outputs::failure(
            Error::NOT_IMPLEMENTED,
            "bitcode without a container is not supported",
        );
    }
    let Some(container) = Container::open(shader.bytes()) else {
        return Outputs::failure(Error::CONTAINER_INVALID, "it is not a DXIL container");
    };
    let verdict = match flags & ROOT_SIGNATURE_ONLY {
        0 => container.validate().map_err(|why| (Error::VALIDATION_FAILED, why)),
        _ => container
            .validate_root_signature()
            .map_err(|why| (Error::INCORRECT_ROOT_SIGNATURE, why)),
    };
    if let Err((error, message)) = verdict {
        return Outputs::failure(error, message);
    }
    if !container.is_signed() {
        let signed = container.signed_as_read();
        match flags & IN_PLACE {
            0 => shader = Blob::binary(signed),
            _ => shader.overwrite(&signed),
        }
    }
    Outputs::new(Ok(()), kind::OBJECT, shader)
}
