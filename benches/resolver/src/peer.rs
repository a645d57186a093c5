//! The same calls, put to the wgsl-types crate.

use crate::plain::{self, TABLE};
use wgsl_types::builtin::{type_binary_op, type_builtin_fn, type_ctor, type_unary_op};
use wgsl_types::syntax::{BinaryOperator as Binary, UnaryOperator as Unary};
use wgsl_types::tplt::TpltParam;
use wgsl_types::ty::{SamplerType, TextureType};
use wgsl_types::{Error, Type};

#[derive(Clone)]
enum Callee {
    Function(String),
    Constructor(String),
    Unary(Unary),
    Binary(Binary),
}

#[derive(Clone)]
pub struct Call {
    callee: Callee,
    explicit: Option<Vec<TpltParam>>,
    arguments: Vec<Type>,
}

impl Call {
    /// `None` if the peer has no such operator or type.
    pub fn new(callee: &str, call: &plain::ParsedCall) -> Option<Self> {
        let arguments: Vec<_> =
            call.arguments.iter().map(|each| ty(each.ty())).collect::<Option<_>>()?;
        let explicit = call.explicit.iter().map(|each| ty(each).map(TpltParam::Type));
        let explicit = Some(explicit.collect::<Option<Vec<_>>>()?).filter(|list| !list.is_empty());
        let callee = match (callee.split_once(' ')?, arguments.len()) {
            (("fn", name), _) => Callee::Function(name.into()),
            (("ctor", name), _) => Callee::Constructor(name.into()),
            ((_, symbol), 1) => {
                Callee::Unary(UNARY.into_iter().find(|it| it.to_string() == symbol)?)
            }
            ((_, symbol), 2) => {
                Callee::Binary(BINARY.into_iter().find(|it| it.to_string() == symbol)?)
            }
            _ => return None,
        };
        Some(Self { callee, explicit, arguments })
    }

    #[inline]
    pub fn resolve(&self) -> Result<Option<Type>, Error> {
        let (explicit, arguments) = (self.explicit.as_deref(), &self.arguments[..]);
        match &self.callee {
            Callee::Function(name) => type_builtin_fn(name, explicit, arguments),
            Callee::Constructor(name) => type_ctor(name, explicit, arguments).map(Some),
            Callee::Unary(operator) => type_unary_op(*operator, &arguments[0]).map(Some),
            Callee::Binary(operator) => {
                type_binary_op(*operator, &arguments[0], &arguments[1]).map(Some)
            }
        }
    }
}

const UNARY: [Unary; 3] = [Unary::LogicalNegation, Unary::Negation, Unary::BitwiseComplement];
const BINARY: [Binary; 18] = {
    use Binary::*;
    [
        ShortCircuitOr,
        ShortCircuitAnd,
        Addition,
        Subtraction,
        Multiplication,
        Division,
        Remainder,
        Equality,
        Inequality,
        LessThan,
        LessThanEqual,
        GreaterThan,
        GreaterThanEqual,
        BitwiseOr,
        BitwiseAnd,
        BitwiseXor,
        ShiftLeft,
        ShiftRight,
    ]
};

pub fn ty(ours: &plain::Type) -> Option<Type> {
    let number = |index| TABLE.argument_of(ours, index)?.as_number().map(|number| number as u8);
    let inner = |index| ty(&TABLE.argument_of(ours, index)?).map(Box::new);
    Some(match TABLE.name_of(ours) {
        "bool" => Type::Bool,
        "ia" => Type::AbstractInt,
        "fa" => Type::AbstractFloat,
        "i32" => Type::I32,
        "u32" => Type::U32,
        "f32" => Type::F32,
        "f16" => Type::F16,
        "vec" => Type::Vec(number(0)?, inner(1)?),
        "mat" => Type::Mat(number(0)?, number(1)?, inner(2)?),
        "atomic" => Type::Atomic(inner(0)?),
        "runtime_array" => Type::Array(inner(0)?, None),
        "ptr" => Type::Ptr(word(ours, 0)?, inner(1)?, word(ours, 2)?),
        "sampler" => Type::Sampler(SamplerType::Sampler),
        "sampler_comparison" => Type::Sampler(SamplerType::SamplerComparison),
        name => Type::Texture(texture(name.strip_prefix("texture_")?, ours)?),
    })
}

fn texture(name: &str, ours: &plain::Type) -> Option<TextureType> {
    use TextureType::*;
    Some(match name {
        "1d" => Sampled1D(word(ours, 0)?),
        "2d" => Sampled2D(word(ours, 0)?),
        "2d_array" => Sampled2DArray(word(ours, 0)?),
        "3d" => Sampled3D(word(ours, 0)?),
        "cube" => SampledCube(word(ours, 0)?),
        "cube_array" => SampledCubeArray(word(ours, 0)?),
        "multisampled_2d" => Multisampled2D(word(ours, 0)?),
        "storage_1d" => Storage1D(word(ours, 0)?, word(ours, 1)?),
        "storage_2d" => Storage2D(word(ours, 0)?, word(ours, 1)?),
        "storage_2d_array" => Storage2DArray(word(ours, 0)?, word(ours, 1)?),
        "storage_3d" => Storage3D(word(ours, 0)?, word(ours, 1)?),
        "depth_2d" => Depth2D,
        "depth_2d_array" => Depth2DArray,
        "depth_cube" => DepthCube,
        "depth_cube_array" => DepthCubeArray,
        "depth_multisampled_2d" => DepthMultisampled2D,
        "external" => External,
        _ => return None,
    })
}

/// A template argument that the peer reads from its name.
fn word<T: std::str::FromStr>(ours: &plain::Type, index: usize) -> Option<T> {
    TABLE.name_of(&TABLE.argument_of(ours, index)?).parse().ok()
}
