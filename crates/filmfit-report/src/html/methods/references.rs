//! The works that a methods paragraph may cite, and their numbering.

use maud::{Markup, html};

pub const GAO: &str = "M. Gao, C. Yin, J. Shao and M. Zhu, Neural network modeling and prediction of HfO₂ thin film properties tuned by thermal annealing, High Power Laser Science and Engineering (2024).";
pub const HAGAN: &str = "M. T. Hagan and M. B. Menhaj, Training feedforward networks with the Marquardt algorithm, IEEE Transactions on Neural Networks 5, 989 (1994).";
pub const LIBSVM: &str = "C.-C. Chang and C.-J. Lin, LIBSVM: a library for support vector machines, ACM Transactions on Intelligent Systems and Technology 2, 27 (2011).";
pub const RASMUSSEN: &str = "C. E. Rasmussen and C. K. I. Williams, Gaussian Processes for Machine Learning (MIT Press, 2006).";
pub const WILLIAMS: &str = "C. K. I. Williams, Computing with infinite networks, Advances in Neural Information Processing Systems 9 (1997).";
pub const MURRAY: &str = "I. Murray, R. P. Adams and D. J. C. MacKay, Elliptical slice sampling, Proceedings of AISTATS 13 (2010).";
pub const MACKAY: &str = "D. J. C. MacKay, A practical Bayesian framework for backpropagation networks, Neural Computation 4, 448 (1992).";
pub const TOBIN: &str = "J. Tobin, Estimation of relationships for limited dependent variables, Econometrica 26, 24 (1958).";
pub const MINKA: &str = "T. P. Minka, Expectation propagation for approximate Bayesian inference, Proceedings of UAI 17 (2001).";

/// Numbers references as they are cited.
#[derive(Default)]
pub struct References(Vec<&'static str>);

impl References {
    /// The reference's number, in brackets.
    pub fn cite(&mut self, reference: &'static str) -> String {
        let earlier = self.0.iter().position(|&cited| cited == reference);
        let place = earlier.unwrap_or(self.0.len());
        if earlier.is_none() {
            self.0.push(reference);
        }
        format!("[{}]", place + 1)
    }

    /// The sentences as one paragraph, with the list of references under it.
    pub fn under(self, sentences: &[String]) -> Markup {
        html! {
            p { (sentences.join(" ")) }
            ol .aside {
                @for reference in self.0 { li { (reference) } }
            }
        }
    }
}
