//! Lays JSON out for people: a key on each line, but each list of numbers on one line.

const INDENT: &str = "  ";

/// Takes JSON that has no white space between its tokens.
pub fn indented(compact: &str) -> String {
    let mut writer = Writer::default();
    let mut characters = compact.chars();
    while let Some(character) = characters.next() {
        if character == '"' {
            writer.copy_string(&mut characters);
        } else {
            writer.push(character);
        }
    }
    writer.text + "\n"
}

#[derive(Default)]
struct Writer {
    text: String,
    /// The bracket that opened each object and list that is still open.
    open: Vec<char>,
}

impl Writer {
    /// Adds a character from outside any string.
    fn push(&mut self, character: char) {
        if matches!(character, '}' | ']') {
            self.open.pop();
        }
        if character == '}' {
            self.new_line();
        }
        self.text.push(character);
        match character {
            '{' => {
                self.open.push(character);
                self.new_line();
            }
            '[' => self.open.push(character),
            ',' if self.open.last() == Some(&'{') => self.new_line(),
            ',' | ':' => self.text.push(' '),
            _ => {}
        }
    }

    /// Adds a string whose opening quote has just been read.
    fn copy_string(&mut self, rest: &mut impl Iterator<Item = char>) {
        self.text.push('"');
        while let Some(character) = rest.next() {
            self.text.push(character);
            match character {
                '"' => return,
                '\\' => self.text.extend(rest.next()),
                _ => {}
            }
        }
    }

    fn new_line(&mut self) {
        self.text.push('\n');
        self.text += &INDENT.repeat(self.open.iter().filter(|&&bracket| bracket == '{').count());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_get_lines_of_their_own_and_lists_do_not() {
        let expected = "{\n  \"a\": {\n    \"b\": [[1, 2], [3]]\n  },\n  \"c\": 4\n}\n";
        assert_eq!(indented(r#"{"a":{"b":[[1,2],[3]]},"c":4}"#), expected);
    }

    #[test]
    fn strings_are_left_as_they_are() {
        let title = r#""}],:{\"[\\""#;
        assert_eq!(indented(&format!("[{title},1]")), format!("[{title}, 1]\n"));
    }
}
