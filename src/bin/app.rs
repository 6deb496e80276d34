/// The same module runs in the worker, where there is no window and nothing to render.
fn main() {
    if web_sys::window().is_some() {
        yew::Renderer::<tilescope::ui::App>::new().render();
    }
}
