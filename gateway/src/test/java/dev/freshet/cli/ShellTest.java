package dev.freshet.cli;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ShellTest {
  @ParameterizedTest
  @ValueSource(
      strings = {"", "quit", "SELECT 1;", "SELECT 1; -- it's", "SELECT '--';", "SELECT '''a\n''';"})
  void runsAStatementThatHasEnded(String text) {
    assertThat(Shell.isComplete(text)).isTrue();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"SELECT 1", "SELECT 1 # ;", "SELECT ';'", "SELECT '''a;", "SELECT 1 /* ;", "1; 2"})
  void waitsForTheRestOfAnother(String text) {
    assertThat(Shell.isComplete(text)).isFalse();
  }
}
