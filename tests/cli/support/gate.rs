//! Keeps an answer back until the test lets it go.

use std::sync::{Arc, Condvar, Mutex};

use testweb::{Reply, Request};

use super::wait_for;

#[derive(Default)]
struct State {
    is_closed: bool,
    waiting: usize,
}

/// It starts open.
#[derive(Clone, Default)]
pub(crate) struct Gate(Arc<(Mutex<State>, Condvar)>);

impl Gate {
    /// A handler that gives `reply` only while the gate is open.
    pub(crate) fn before(&self, reply: Reply) -> impl Fn(&Request) -> Reply + Send + Sync + 'static {
        let gate = self.0.clone();
        move |_| {
            tokio::task::block_in_place(|| {
                let mut state = gate.0.lock().unwrap();
                state.waiting += usize::from(state.is_closed);
                drop(gate.1.wait_while(state, |state| state.is_closed));
            });
            reply.clone()
        }
    }

    pub(crate) fn close(&self) {
        *self.0.0.lock().unwrap() = State { is_closed: true, waiting: 0 };
    }

    pub(crate) fn wait_for_requests(&self, count: usize) {
        wait_for("requests at the gate", || self.0.0.lock().unwrap().waiting >= count);
    }

    pub(crate) fn open(&self) {
        self.0.0.lock().unwrap().is_closed = false;
        self.0.1.notify_all();
    }
}
