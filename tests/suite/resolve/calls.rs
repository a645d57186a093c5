//! Calls to try: the permutations of a language, and seeded changes to them. The benchmark uses them too.

/// Writes `permutations.txt`, as a template of a project.
pub const TEMPLATE: &str = include_str!("permutations.txt.tera");

#[derive(Clone)]
pub struct Call {
    /// With `fn`, `ctor` or `op`.
    pub callee: String,
    pub explicit: Vec<String>,
    /// Each type, with whether its value is constant.
    pub arguments: Vec<(String, bool)>,
}

impl std::fmt::Display for Call {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let explicit = match self.explicit[..] {
            [] => String::new(),
            _ => format!(" <{}>", self.explicit.join(", ")),
        };
        let arguments = self.arguments.iter();
        let arguments =
            arguments.map(|(ty, is_const)| ["", "const "][*is_const as usize].to_owned() + ty);
        write!(f, "{}{explicit}({})", self.callee, Vec::from_iter(arguments).join(", "))
    }
}

pub struct Permutation<'a> {
    /// All its arguments are constant.
    pub call: Call,
    pub result: &'a str,
    /// With `;` between them.
    pub stages: &'a str,
}

pub fn permutations(text: &str) -> Vec<Permutation<'_>> {
    let types = |list: &str| Vec::from_iter(list.split_terminator(';').map(String::from));
    let rows = text.lines().filter_map(|line| Vec::from_iter(line.split('\t')).try_into().ok());
    let rows = rows.map(|[callee, explicit, arguments, result, stages]: [&str; 5]| {
        let arguments = types(arguments).into_iter().map(|ty| (ty, true)).collect();
        let call = Call { callee: callee.into(), explicit: types(explicit), arguments };
        Permutation { call, result, stages }
    });
    rows.collect()
}

/// A linear congruential generator, with its seed.
pub struct Random(pub u64);

impl Random {
    pub fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (self.0 >> 33) as usize % bound
    }

    pub fn pick<'a, T>(&mut self, items: &'a [T]) -> &'a T {
        &items[self.below(items.len())]
    }
}

/// Permutations with up to two changes each. Every callee is as likely as any other.
pub fn random(permutations: &[Permutation], count: usize) -> Vec<Call> {
    let by_callee = Vec::from_iter(permutations.chunk_by(|a, b| a.call.callee == b.call.callee));
    let mut random = Random(1);
    let calls = (0..count).map(|_| {
        let own = *random.pick(&by_callee);
        let mut call = random.pick(own).call.clone();
        for _ in 0..random.below(3) {
            let donors = if random.below(3) == 0 { *random.pick(&by_callee) } else { own };
            let donor = &random.pick(donors).call;
            let at = random.below(call.arguments.len().max(1));
            let argument = donor.arguments.get(at).or(donor.arguments.first()).cloned();
            match (random.below(10), argument) {
                (0, _) => call.explicit = donor.explicit.clone(),
                (1, _) | (_, None) => drop(call.arguments.pop()),
                (2, Some(argument)) => call.arguments.push(argument),
                (_, argument) => {
                    drop(call.arguments.splice(at..call.arguments.len().min(at + 1), argument))
                }
            }
        }
        call.arguments.iter_mut().for_each(|(_, is_const)| *is_const = random.below(3) == 0);
        call
    });
    calls.collect()
}
