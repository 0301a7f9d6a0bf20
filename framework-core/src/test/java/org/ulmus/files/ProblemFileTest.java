package org.ulmus.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.ulmus.discovery.DeviceSelection;
import org.ulmus.geometry.Box;
import org.ulmus.input.InputException;
import org.ulmus.problem.Problem;

class ProblemFileTest {
  private static final String VALID_PROBLEM =
      """
      domain: {x: [0, L], t: [0, 1]}
      unknowns: [u]
      let: {L: 2*pi, nu: 0.5}
      equations:
        - u_t = nu*u_xx
      conditions:
        - u = 0 on boundary
      """;

  @Test
  void acceptsSyntaxAndWhitespaceVariants() {
    String variant =
        """
        # Heat

        Equations: u_t = nu*u_xx
        LET:
          L: 2*pi
          nu: '0.5'
        Domain:
          x:
            - 0
            - L
          t: [0, 1]
        unknowns: u
        conditions: [u = 0 on boundary]
        fit:
        """;
    variant = "\uFEFF" + variant.replace("\n", "\r\n").replace("t: ", "t:\u00a0");
    assertThat(ProblemFile.parse(variant).problem())
        .hasToString(ProblemFile.parse(VALID_PROBLEM).problem().toString());
  }

  @Test
  void printedProblemRoundTrips() {
    Problem problem = ProblemFile.parse(VALID_PROBLEM).problem();
    assertThat(ProblemFile.parse(problem.toString()).problem().equations().getFirst().residual())
        .isEqualTo(problem.equations().getFirst().residual());
  }

  @Test
  void overridesTakePrecedenceOverFileAndDefaults() {
    ProblemFile file =
        ProblemFile.parse(
            VALID_PROBLEM + "seed: 010\nfit: {hidden_dim: 5, w_scale: L/pi}\n",
            "let.L=3*pi",
            "fit.hidden_dim=2^6",
            "domain.t=[1, 5]",
            "threads=1");
    assertThat(file.problem().domain().axes())
        .containsExactly(new Box.Axis("x", 0, 3 * Math.PI), new Box.Axis("t", 1, 5));
    assertThat(file.problem().tolerance()).isEqualTo(1e-6);
    assertThat(file.settings().seed()).isEqualTo(10);
    assertThat(file.settings().placement()).isEqualTo(new DeviceSelection("auto", 1));
    assertThat(file.settings().options().asMap())
        .isEqualTo(Map.of("hidden_dim", "64", "w_scale", "3"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          tolerence: 1e-9                   | Did you mean 'tolerance'?
          unknowns: [v]                     | 'unknowns' is given twice
          tolerance: 2                      | between 0 and 1
          tolerance: ${env:HOME}            | no ${...} look-ups
          seed: !!java.io.File x            | no YAML tags
          exact: {u: atan2(t, x)}           | quote it, or put it on a line of its own
          exact: {v: x}                     | 'v' is not an unknown
          periodic: [t]                     | cannot be made periodic
          region: domain - hole | 'hole' is not a shape
          fit: [1]                          | NAME: VALUE pairs
          "\tseed: 1"                       | Indent with spaces
          "  - u = 0 on x = 7"              | x = 7 is outside the domain
          "  - u = 0"                       | Specify the location of the condition
          "  - u = 0 on boundry"            | Did you mean 'boundary'?
          "  - u = 0 on boundary where x>9" | does not intersect the region's boundary
          "  - dn(u) = 0 on t = 0"          | no unique outward normal
          "  - x = 0 on t = 0"              | does not depend on the unknowns
          """)
  void reportsLineCauseAndFix(String line, String message) {
    assertThatThrownBy(() -> ProblemFile.parse(VALID_PROBLEM + line))
        .isInstanceOf(InputException.class)
        .hasMessageStartingWith("problem:8: ")
        .hasMessageContaining(message);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          let.mu=1       | Did you mean 'let.nu'?
          tolerance      | Write KEY=VALUE
          domain.x=[1,0] | with low < high
          threads=0      | from 1 to
          """)
  void rejectsInvalidOverride(String override, String message) {
    assertThatThrownBy(() -> ProblemFile.parse(VALID_PROBLEM, override))
        .hasMessageStartingWith("--set ")
        .hasMessageContaining(message);
  }

  @Test
  void mutatedFileParsesOrThrowsInputException() {
    SplittableRandom random = new SplittableRandom(1);
    String replacementCharacters = "[]{}:,-#&*!|>'\"\n =0x";
    int rejectedCount = 0;
    for (int iteration = 0; iteration < 2000; iteration++) {
      StringBuilder text = new StringBuilder(VALID_PROBLEM);
      int offset = random.nextInt(text.length());
      text.replace(
          offset,
          offset + random.nextInt(4),
          String.valueOf(
              replacementCharacters.charAt(random.nextInt(replacementCharacters.length()))));
      try {
        assertThat(ProblemFile.parse(text.toString()).problem().equations()).isNotEmpty();
      } catch (InputException e) {
        assertThat(e).hasMessageStartingWith("problem");
        rejectedCount++;
      }
    }
    assertThat(rejectedCount).isBetween(1000, 1999);
  }

  private static InputException catchError(String text, String... overrides) {
    return assertThatExceptionOfType(InputException.class)
        .isThrownBy(() -> ProblemFile.parse(text, overrides))
        .actual();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          tolerence: 1e-9             | tolerence
          Unknowns: [v]               | unknowns
          tolerance: 2                | tolerance
          threads: 0                  | threads
          seed: !!java.io.File x      | seed
          exact: {u: atan2(t, x)}     | exact.u
          guess: {u: kappa}           | guess.u
          fit: [1]                    | fit
          fit: {hidden_dim: {a: 1}}   | fit.hidden_dim
          data: [{noise: 1}]          | data.1.noise
          parameters: {k: 1}          | parameters.k
          "  - u = 0 on x = 7"        | conditions
          "\tseed: 1"                 |
          """)
  void exposesKeyAndLineOfInvalidValue(String line, @Nullable String expectedKey) {
    InputException error = catchError(VALID_PROBLEM + line);
    assertThat(error).hasMessageStartingWith("problem:8: ");
    assertThat(error.getKey()).isEqualTo(Optional.ofNullable(expectedKey));
    assertThat(error.getLine()).hasValue(8);
  }

  @ParameterizedTest
  @CsvSource({
    "let.mu=1, let.mu",
    "let.nu=kappa, let.nu",
    "domain.x=[1, domain.x",
    "sed=1, sed",
    "fit=, fit"
  })
  void exposesKeyButNoLineOfInvalidOverride(String override, String expectedKey) {
    InputException error = catchError(VALID_PROBLEM, override);
    assertThat(error.getKey()).contains(expectedKey);
    assertThat(error.getLine()).isEmpty();
  }

  @Test
  void exposesKeyOfMissingSection() {
    assertThat(catchError("domain: {x: [0, 1]}\nunknowns: [u]").getKey()).contains("equations");
  }

  @Test
  void locatesUnusedParameterAmongSeveral() {
    InputException error =
        catchError(VALID_PROBLEM + "  - u = a on t = 0\nparameters:\n  a: 1\n  b: 1\n");
    assertThat(error.getKey()).contains("parameters.b");
    assertThat(error.getLine()).hasValue(11);
  }

  @Test
  void locatesSolverErrorByKeyOrMessage() {
    ProblemFile file = ProblemFile.parse(VALID_PROBLEM + "fit: {width: 0}\ntrain: {width: 0}\n");
    InputException byKey = file.locate(new InputException("width is 0.").withKey("fit.width"));
    assertThat(byKey).hasMessage("problem:8: width is 0.");
    assertThat(byKey.getLine()).hasValue(8);

    InputException byMessage = file.locate(new InputException("'u_t = nu*u_xx' is singular."));
    assertThat(byMessage.getKey()).contains("equations");
    assertThat(byMessage.getLine()).hasValue(5);

    InputException unlocated = file.locate(new InputException("Invalid."));
    assertThat(unlocated).hasMessage("problem: Invalid.");
    assertThat(unlocated.getKey()).isEmpty();
    assertThat(unlocated.getLine()).isEmpty();
  }
}
