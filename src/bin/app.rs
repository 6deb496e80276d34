fn main() {
    yew::Renderer::<tilescope::ui::App>::new().render();
}
