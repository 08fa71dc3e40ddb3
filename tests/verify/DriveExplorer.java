import java.awt.Component;
import java.awt.Container;
import java.awt.Robot;
import java.awt.Window;
import java.io.File;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import javax.imageio.ImageIO;
import javax.swing.AbstractButton;
import javax.swing.JComboBox;
import javax.swing.JFileChooser;
import javax.swing.JTabbedPane;
import javax.swing.JTextField;
import javax.swing.SwingUtilities;
import weka.core.PluginManager;
import weka.core.Utils;
import weka.gui.GenericObjectEditor;
import weka.gui.ResultHistoryPanel;
import weka.gui.explorer.ClassifierPanel;
import weka.gui.explorer.Explorer;
import weka.gui.explorer.PreprocessPanel;

/**
 * Opens WEKA's Explorer on a data file and works its controls: DATA STEP..., where a step is
 * filter=, scheme=, predictions=, class=, seed=, click=FIELD, save=FILE or screenshot=FILE. Saving
 * presses Start, waits for the run, and saves its buffer through the Explorer's own dialog.
 */
public class DriveExplorer {
  private static PreprocessPanel preprocess;
  private static ClassifierPanel classify;

  public static void main(String[] arguments) {
    try {
      Explorer.main(new String[] {arguments[0]});
      preprocess = await(() -> find(PreprocessPanel.class));
      classify = await(() -> find(ClassifierPanel.class));
      awaitEnd(preprocess, "m_IOThread", () -> preprocess.getInstances() != null);
      for (int i = 1; i < arguments.length; i++) {
        String[] step = arguments[i].split("=", 2);
        perform(step[0], step[1]);
      }
      System.exit(0);
    } catch (Throwable error) {
      error.printStackTrace();
      System.exit(1);
    }
  }

  private static void perform(String step, String value) throws Exception {
    switch (step) {
      case "filter":
        String before = preprocess.getInstances().relationName();
        enter(preprocess, "m_FilterEditor", value);
        click(preprocess, "m_ApplyFilterBut");
        awaitEnd(preprocess, "m_IOThread",
            () -> !preprocess.getInstances().relationName().equals(before));
        break;
      case "scheme":
        String name = Utils.splitOptions(value)[0];
        if (!PluginManager.getPluginNamesOfType("weka.classifiers.Classifier").contains(name)) {
          throw new IllegalStateException(name + " is not in the Choose menu");
        }
        enter(classify, "m_ClassifierEditor", value);
        break;
      case "predictions":
        enter(classify, "m_ClassificationOutputEditor", value);
        break;
      case "class":
        JComboBox<?> classes = field(classify, "m_ClassCombo");
        SwingUtilities.invokeAndWait(() -> classes.setSelectedIndex(Integer.parseInt(value) - 1));
        break;
      case "seed":
        JTextField seed = field(classify, "m_RandomSeedText");
        SwingUtilities.invokeAndWait(() -> seed.setText(value));
        break;
      case "click":
        click(classify, value);
        break;
      case "save":
        runAndSave(new File(value));
        break;
      case "screenshot":
        Window window = SwingUtilities.getWindowAncestor(classify);
        SwingUtilities.invokeAndWait(() -> window.setSize(1100, 600));
        Robot robot = new Robot();
        robot.delay(2000);
        ImageIO.write(robot.createScreenCapture(window.getBounds()), "png", new File(value));
        break;
      default:
        throw new IllegalArgumentException(step);
    }
  }

  private static void runAndSave(File file) throws Exception {
    JTabbedPane tabs = (JTabbedPane) classify.getParent();
    SwingUtilities.invokeAndWait(() -> tabs.setSelectedComponent(classify));
    ResultHistoryPanel history = field(classify, "m_History");
    int runs = history.getList().getModel().getSize();
    click(classify, "m_StartBut");
    awaitEnd(classify, "m_RunThread", () -> history.getList().getModel().getSize() > runs);

    Method save = ClassifierPanel.class.getDeclaredMethod("saveBuffer", String.class);
    save.setAccessible(true);
    FutureTask<Object> saving =
        new FutureTask<>(() -> save.invoke(classify, history.getNameAtIndex(runs)));
    SwingUtilities.invokeLater(saving);
    JFileChooser dialog = await(() -> find(JFileChooser.class));
    SwingUtilities.invokeLater(() -> {
      dialog.setSelectedFile(file);
      dialog.approveSelection();
    });
    saving.get();
  }

  /** Does what "Enter configuration..." does. */
  private static void enter(Object panel, String name, String configuration) throws Exception {
    String[] options = Utils.splitOptions(configuration);
    String className = options[0];
    options[0] = "";
    Object value = Utils.forName(Object.class, className, options);
    GenericObjectEditor editor = field(panel, name);
    SwingUtilities.invokeAndWait(() -> editor.setValue(value));
  }

  private static void click(Object panel, String name) throws Exception {
    AbstractButton button = field(panel, name);
    await(() -> button.isEnabled() ? button : null);
    SwingUtilities.invokeAndWait(() -> button.doClick(0));
  }

  private static void awaitEnd(Object panel, String thread, Callable<Boolean> began)
      throws Exception {
    await(() -> began.call() && field(panel, thread) == null ? panel : null);
  }

  /** Asks on Swing's thread until there is an answer. The caller's timeout ends a vain wait. */
  private static <T> T await(Callable<T> question) throws Exception {
    while (true) {
      FutureTask<T> asking = new FutureTask<>(question);
      SwingUtilities.invokeLater(asking);
      if (asking.get() != null) {
        return asking.get();
      }
      Thread.sleep(20);
    }
  }

  private static <T> T find(Class<T> type) {
    for (Window window : Window.getWindows()) {
      T found = window.isShowing() ? find(type, window) : null;
      if (found != null) {
        return found;
      }
    }
    return null;
  }

  private static <T> T find(Class<T> type, Component component) {
    if (type.isInstance(component)) {
      return type.cast(component);
    }
    if (component instanceof Container) {
      for (Component child : ((Container) component).getComponents()) {
        T found = find(type, child);
        if (found != null) {
          return found;
        }
      }
    }
    return null;
  }

  @SuppressWarnings("unchecked")
  private static <T> T field(Object owner, String name) throws Exception {
    Field field = owner.getClass().getDeclaredField(name);
    field.setAccessible(true);
    return (T) field.get(owner);
  }
}
