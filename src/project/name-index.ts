// Indexes the uses of each name in a file. It matches by name only, and the checker confirms a use when needed.
import { remember } from "../base/collections.js";
import { watching } from "../syntax/bodies.js";
import { ts } from "../syntax/compiler.js";
import {
  accessedName,
  isWritten,
  declaredName,
  isParameterProperty,
  nameText,
  importedBy,
  isAccess,
  unwrap,
  walk,
  type Access,
} from "../syntax/nodes.js";
import { packageNameOf } from "./imports.js";
import { COMPUTED } from "./scan.js";

/** What each kind of look-up finds. */
export interface Found {
  /** Identifiers that are not the name after a dot. */
  identifiers: ts.Identifier;
  /** Reads and writes of a property, and the patterns that destructure it. */
  accesses: Access | ts.BindingElement;
  /** Calls that are written `name(…)` or `receiver.name(…)`. Those of `receiver[key](…)` have the name `COMPUTED`. */
  calls: ts.CallExpression;
  /** Assignments to a property. */
  writes: Access;
  /** Members of classes and object literals. */
  members: ts.Declaration;
  /** Imports and exports that rename a name. */
  renames: ts.ImportOrExportSpecifier;
  /** The classes and interfaces that extend or implement a type of this name. */
  heirs: ts.ExpressionWithTypeArguments;
  /** Functions, variables, types and the members of types. */
  declarations: ts.Node;
  /** The specifiers that import a package, or a path in it. */
  imports: ts.StringLiteralLike;
  accessors: ts.AccessorDeclaration;
}

export type NameIndex = {
  [Kind in keyof Found]: {
    get(name: string): Found[Kind][] | undefined;
    has(name: string): boolean;
    /** This reads every file. */
    keys(): Iterable<string>;
  };
};

export type FileIndex = { [Kind in keyof Found]: Map<string, Found[Kind][]> };

export const KINDS = [
  "identifiers",
  "accesses",
  "calls",
  "writes",
  "members",
  "renames",
  "heirs",
  "declarations",
  "imports",
  "accessors",
] as const;

const indexes = new WeakMap<ts.SourceFile, FileIndex>();

export function indexOf(file: ts.SourceFile): FileIndex {
  return remember(indexes, file, () => {
    const index = Object.fromEntries(KINDS.map((kind) => [kind, new Map()])) as FileIndex;
    watching(undefined, () => walk(file, (node) => indexNode(index, node)));
    return index;
  });
}

function add<T>(map: Map<string, T[]>, name: string | undefined, item: T): void {
  if (name !== undefined) remember(map, name, () => []).push(item);
}

function indexNode(index: FileIndex, node: ts.Node): boolean {
  switch (node.kind) {
    case ts.SyntaxKind.Identifier: {
      const isName =
        (node.parent as ts.NamedDeclaration).name === node && !ts.isShorthandPropertyAssignment(node.parent);
      if (!isName) add(index.identifiers, (node as ts.Identifier).text, node as ts.Identifier);
      return false;
    }
    case ts.SyntaxKind.PropertyAccessExpression:
    case ts.SyntaxKind.ElementAccessExpression:
      add(index.accesses, accessedName(node as Access), node as Access);
      if (isWritten(node)) add(index.writes, accessedName(node as Access), node as Access);
      return true;
    case ts.SyntaxKind.StringLiteral:
    case ts.SyntaxKind.NoSubstitutionTemplateLiteral: {
      const literal = node as ts.StringLiteralLike;
      const { parent } = node;
      const isImported =
        ts.isImportDeclaration(parent) ||
        ts.isExportDeclaration(parent) ||
        ts.isExternalModuleReference(parent) ||
        importedBy(parent) === node;
      if (isImported) add(index.imports, packageNameOf(literal.text), literal);
      return false;
    }
    case ts.SyntaxKind.CallExpression: {
      const callee = unwrap((node as ts.CallExpression).expression);
      add(
        index.calls,
        isAccess(callee) ? (accessedName(callee) ?? COMPUTED) : ts.isIdentifier(callee) ? callee.text : undefined,
        node as ts.CallExpression,
      );
      return true;
    }
    case ts.SyntaxKind.BindingElement: {
      const element = node as ts.BindingElement;
      if (ts.isObjectBindingPattern(node.parent))
        add(index.accesses, nameText(element.propertyName ?? element.name), element);
      return true;
    }
    case ts.SyntaxKind.ImportSpecifier:
    case ts.SyntaxKind.ExportSpecifier: {
      const specifier = node as ts.ImportOrExportSpecifier;
      add(index.renames, specifier.propertyName?.text, specifier);
      return false;
    }
    case ts.SyntaxKind.ExpressionWithTypeArguments: {
      const { expression } = node as ts.ExpressionWithTypeArguments;
      const name = ts.isPropertyAccessExpression(expression) ? expression.name : expression;
      if (ts.isHeritageClause(node.parent))
        add(index.heirs, nameText(name) ?? "", node as ts.ExpressionWithTypeArguments);
      return true;
    }
    case ts.SyntaxKind.FunctionDeclaration:
    case ts.SyntaxKind.VariableDeclaration:
    case ts.SyntaxKind.ClassDeclaration:
    case ts.SyntaxKind.InterfaceDeclaration:
    case ts.SyntaxKind.TypeAliasDeclaration:
    case ts.SyntaxKind.EnumDeclaration:
    case ts.SyntaxKind.EnumMember:
    case ts.SyntaxKind.MethodSignature:
    case ts.SyntaxKind.PropertySignature:
    case ts.SyntaxKind.ExportAssignment:
      add(index.declarations, (node as ts.NamedDeclaration).name ? declaredName(node) : "default", node);
      return true;
    case ts.SyntaxKind.FunctionExpression:
      add(index.declarations, declaredName(node), node);
      return true;
    case ts.SyntaxKind.Constructor:
      add(index.declarations, "constructor", node);
      return true;
    case ts.SyntaxKind.GetAccessor:
    case ts.SyntaxKind.SetAccessor:
      add(index.accessors, declaredName(node), node as ts.AccessorDeclaration);
      break;
    case ts.SyntaxKind.Parameter:
      if (isParameterProperty(node)) add(index.members, declaredName(node), node);
      return true;
    case ts.SyntaxKind.MethodDeclaration:
    case ts.SyntaxKind.PropertyDeclaration:
    case ts.SyntaxKind.PropertyAssignment:
    case ts.SyntaxKind.ShorthandPropertyAssignment:
      break;
    default:
      return node.kind < ts.SyntaxKind.FirstTypeNode || node.kind > ts.SyntaxKind.LastTypeNode;
  }
  add(index.members, declaredName(node), node as ts.Declaration);
  return true;
}
