sig User {}
sig Folder { parent: lone Folder, sharedWith: set User }

fact { no f: Folder | f in f.^parent }

pred mayRead[u: User, f: Folder] {
  u in f.*parent.sharedWith
}

run mayRead for 5
