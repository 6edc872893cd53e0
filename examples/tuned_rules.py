"""From a DataFrame to a tuned model that can be read. It writes `tumours.json` and `tumours.svg`."""

from sklearn.datasets import load_breast_cancer
from sklearn.inspection import permutation_importance
from sklearn.model_selection import GridSearchCV, train_test_split

import eciton

# The Wisconsin data of Wolberg, Street and Mangasarian, as scikit-learn ships it.
X, y = load_breast_cancer(return_X_y=True, as_frame=True)
y = y.map({0: "malignant", 1: "benign"}).rename("diagnosis")
X_train, X_test, y_train, y_test = train_test_split(X, y, stratify=y, random_state=1)

grid = {"min_rows": [5, 10, 20], "quality": ["sensitivity-specificity", "klosgen"]}
search = GridSearchCV(eciton.AntMinerClassifier(max_terms=3), grid, n_jobs=2).fit(X_train, y_train)
model = search.best_estimator_
print(f"Chosen on the training rows: {search.best_params_}")
print(f"Accuracy on the test rows: {model.score(X_test, y_test):.3f}\n")

print(model.describe())
rises = permutation_importance(model, X_test, y_test, random_state=1).importances_mean
for rise, name in sorted(zip(rises, X.columns, strict=True), reverse=True)[:3]:
    print(f"Shuffling `{name}` costs {rise:.3f} of accuracy")

model.save("tumours.json")
model.export("tumours.svg")
