import java.io.FileReader;
import weka.classifiers.CheckClassifier;
import weka.classifiers.lazy.IB1;
import weka.core.Instances;

/** Run against WEKA 3.6. Prints IB1's predictions for pairs of files, or with none, its check. */
public class OriginalIB1 {
  public static void main(String[] files) throws Exception {
    if (files.length == 0) {
      CheckClassifier check = new CheckClassifier();
      check.setClassifier(new IB1());
      check.doTests();
    }
    for (int f = 0; f < files.length; f += 2) {
      IB1 original = new IB1();
      original.buildClassifier(read(files[f]));
      Instances test = read(files[f + 1]);
      StringBuilder line = new StringBuilder();
      for (int i = 0; i < test.numInstances(); i++) {
        line.append((int) original.classifyInstance(test.instance(i))).append(' ');
      }
      System.out.println(line);
    }
  }

  private static Instances read(String file) throws Exception {
    Instances data = new Instances(new FileReader(file));
    data.setClassIndex(data.numAttributes() - 1);
    return data;
  }
}
