/// Smaller and faster than the standard allocator, and plans are mostly small allocations.
#[cfg(target_arch = "wasm32")]
#[global_allocator]
static ALLOCATOR: talc::wasm::WasmDynamicTalc = talc::wasm::new_wasm_dynamic_allocator();

/// The same module runs in the worker, where there is no window and nothing to render.
fn main() {
    if web_sys::window().is_some() {
        yew::Renderer::<tilescope::ui::App>::new().render();
    }
}
